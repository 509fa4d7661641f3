import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ArrowRight, Clock } from 'lucide-react'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import type { PickQuery } from '@/client/views'
import { PoolName } from '../pools/pool-name'
import { Loaded } from '../ui/loaded'
import { Sentence } from '../ui/sentence'
import { State } from '../ui/state'
import { Time } from '../ui/time'
import { Candidates } from './candidates'

/** Where such a task would go now, as bands of a panel. */
export function PickPreview({ task, withCandidates }: { task: PickQuery; withCandidates?: boolean }): ReactNode {
  const preview = useQuery(api.runs.preview.queryOptions(task, { placeholderData: keepPreviousData }))
  return (
    <Loaded query={preview}>
      {({ outcome, pool, why, until, candidates }) => (
        <>
          <div className="space-y-1.5 p-4">
            <div aria-live="polite" className="flex items-center gap-1.5 text-[0.9375rem] font-medium">
              {pool && (
                <>
                  <ArrowRight /> <PoolName name={pool} />
                </>
              )}
              {outcome === 'wait' && (
                <State tone="warn" icon={Clock}>
                  It would wait
                </State>
              )}
              {outcome === 'never' && <State tone="bad">No pool can take it</State>}
            </div>
            <p className="text-muted">
              <Sentence text={why} />
            </p>
            {outcome === 'wait' && (
              <p className="text-muted">
                It would start by itself as soon as it can.
                {until && (
                  <>
                    {' '}
                    The wait should end <Time at={until} />.
                  </>
                )}
              </p>
            )}
          </div>
          {withCandidates && <Candidates candidates={candidates} />}
        </>
      )}
    </Loaded>
  )
}
