import Link from 'next/link'
import type { ReactNode } from 'react'
import { stepPath } from '@/client/paths'
import { GateButtons } from '../approvals/gate-buttons'
import { GateFrame, LoopFrame, STEP_CARD } from '../graph/node-frames'
import { PoolName } from '../pools/pool-name'
import { VerdictTag } from '../runs/status'
import { cn } from '../ui/class-names'
import { Sentence } from '../ui/sentence'
import { StateIcon } from '../ui/state'
import { lookOf, NodeState, StepFlag } from './node-state'
import type { RunNode } from './nodes'

const BORDERS = { neutral: '', good: '', busy: 'border-busy', warn: 'border-warn', bad: 'border-bad' }

export function gateWords({ why, note, condition }: Extract<RunNode, { kind: 'gate' }>): string {
  return why ?? (condition ? `It asks you if ${condition}.` : (note ?? 'It will ask you.'))
}

/** A node as the graph draws it. */
export function NodeCard({ run, node }: { run: string; node: RunNode }): ReactNode {
  const look = lookOf(node)
  const frame = { id: node.id, state: <NodeState node={node} />, className: BORDERS[look.tone] }
  if (node.kind === 'loop')
    return <LoopFrame {...frame} rounds={`round ${node.round} of ${node.maxRounds}`} until={node.condition} />
  if (node.kind === 'gate') {
    return (
      <GateFrame {...frame} icon={<StateIcon {...look} />}>
        {node.status === 'waiting' ? (
          <GateButtons run={run} gate={node.id} />
        ) : (
          <span title={gateWords(node)} className="truncate">
            <Sentence text={gateWords(node)} />
          </span>
        )}
      </GateFrame>
    )
  }
  const { id, label, lane, isOutward, pool, simulated, why, proof, failureKind, attemptCount, round } = node
  return (
    <Link
      href={stepPath({ shortId: run, step: id })}
      prefetch={false}
      draggable={false}
      title={[label, why].filter(Boolean).join('\n')}
      className={cn(STEP_CARD, frame.className, 'overflow-hidden hover:bg-wash')}
    >
      <span className="flex items-center justify-between gap-2">
        <span className="truncate text-sm font-medium">{label}</span> {frame.state}
      </span>
      <span className="flex justify-between gap-2 text-muted">
        <span className="min-w-0">
          {pool ? <PoolName name={pool} simulated={simulated} /> : isOutward ? 'outward' : lane}
        </span>
        {attemptCount > round && <span className="whitespace-nowrap"> {attemptCount} attempts</span>}
      </span>
      <span className="flex items-center gap-2 text-muted empty:hidden">
        {proof || failureKind ? <VerdictTag {...node} /> : why && <span className="truncate">{why}</span>}
        <StepFlag step={node} />
      </span>
    </Link>
  )
}
