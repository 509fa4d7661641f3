import { useMutation } from '@tanstack/react-query'
import Link from 'next/link'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import { stepPath } from '@/client/paths'
import type { Decision } from '@/client/views'
import { PoolName } from '../pools/pool-name'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/loaded'
import { Panel } from '../ui/panel'
import { Sentence } from '../ui/sentence'
import { State } from '../ui/state'
import { Time } from '../ui/time'

function DecisionRow({ decision: { id, summary, action, pool, run, openedAt } }: { decision: Decision }): ReactNode {
  const confirm = useMutation(api.overview.confirm.mutationOptions())
  return (
    <div className="space-y-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-6 gap-y-2">
        <div className="min-w-0 flex-1 basis-72 space-y-1">
          <p>
            <Sentence text={summary} />
          </p>
          <p className="flex flex-wrap items-center gap-x-3 text-xs leading-5 text-muted">
            {run && (
              <Link href={stepPath(run)} className="link truncate">
                {run.goal}
              </Link>
            )}
            {pool && (
              <Link href="/pools" className="hover:text-ink">
                <PoolName name={pool} />
              </Link>
            )}
            <span>
              Since <Time at={openedAt} />
            </span>
          </p>
        </div>
        <Button busy={confirm.isPending} onClick={() => confirm.mutate({ decision: id })}>
          {action}
        </Button>
      </div>
      <ErrorNotice error={confirm.error} />
    </div>
  )
}

export function NeedsYou({ decisions }: { decisions: Decision[] }): ReactNode {
  const note =
    decisions.length > 0 ? (
      <State tone="warn">{decisions.length}</State>
    ) : (
      <span className="text-muted">Nothing right now.</span>
    )
  return (
    <Panel title="Needs you" note={note}>
      {decisions.map((decision) => (
        <DecisionRow key={decision.id} decision={decision} />
      ))}
    </Panel>
  )
}
