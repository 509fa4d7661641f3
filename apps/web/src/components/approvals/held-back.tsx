import { useQuery } from '@tanstack/react-query'
import { Send } from 'lucide-react'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import { Loaded } from '../ui/loaded'
import { State, Tag } from '../ui/state'
import { Band } from './card'
import type { ApprovalFacts } from './views'

const LISTED_NODES = 20

export function OutwardMark(): ReactNode {
  return (
    <State tone="warn" icon={Send}>
      acts on the outside world
    </State>
  )
}

/** The nodes that wait on a decision. However many there are, every outward step is named. */
export function HeldBack({ run, ids }: { run: string; ids: string[] }): ReactNode {
  const graph = useQuery(api.runs.graph.queryOptions({ run }, { enabled: ids.length > 0 }))
  if (ids.length === 0) return <p className="text-muted">Nothing waits on it.</p>
  return (
    <Loaded query={graph}>
      {({ steps }) => {
        const outward = new Set(steps.flatMap(({ id, isOutward }) => (isOutward ? id : [])))
        const listed = ids.filter((id, index) => index < LISTED_NODES || outward.has(id))
        return (
          <ul className="flex flex-wrap items-center gap-1.5 text-xs">
            {listed.map((id) => (
              <li key={id} className="flex max-w-full flex-wrap items-center gap-x-2 rounded-sm border px-1.5 py-0.5">
                <code className="wrap-anywhere">{id}</code> {outward.has(id) && <OutwardMark />}
              </li>
            ))}
            {ids.length > listed.length && (
              <li>
                <Tag>and {ids.length - listed.length} more</Tag>
              </li>
            )}
          </ul>
        )
      }}
    </Loaded>
  )
}

export function WaitingOnIt({ facts: { run, blocked } }: { facts: ApprovalFacts }): ReactNode {
  return (
    blocked.length > 0 && (
      <Band title="Waiting on it">
        <HeldBack run={run.shortId} ids={blocked} />
      </Band>
    )
  )
}
