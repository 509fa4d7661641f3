import { exhaustedBudget } from './budget'
import { hasEnded, type NodeState, type RunState } from './state'

export const needKinds = ['gate', 'loop-exhausted', 'step-failed', 'question', 'budget'] as const

/** Something that a run cannot get past without a person. */
export interface Need {
  kind: (typeof needKinds)[number]
  nodeId: string | null
  summary: string
}

function needKindOf({ kind, status, result }: NodeState): Need['kind'] | null {
  if (kind === 'step') return result === 'question' ? 'question' : status === 'failed' ? 'step-failed' : null
  if (status !== 'waiting') return null
  return kind === 'gate' ? 'gate' : 'loop-exhausted'
}

export function needsOf(state: RunState): Need[] {
  if (state.stopping || hasEnded(state.status)) return []
  const budget = exhaustedBudget(state)
  const stopped = state.nodes.filter(({ status }) => status === 'waiting' || status === 'failed')
  const ofNodes = stopped.flatMap((node) => {
    const kind = needKindOf(node)
    return kind ? { kind, nodeId: node.id, summary: node.why ?? '' } : []
  })
  return budget ? [...ofNodes, { kind: 'budget', nodeId: null, summary: budget }] : ofNodes
}
