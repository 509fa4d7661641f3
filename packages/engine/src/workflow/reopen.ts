import type { Draft, Refusal } from './draft'
import { freshGo, isOutward, type NodeState } from './state'

/** An outward step that was cancelled in flight may have acted, so it comes back only if it is itself rerun. */
function mayComeBack(node: NodeState): boolean {
  return node.status === 'cancelled' && !(isOutward(node) && node.attemptId)
}

/** Lets a stopped run go on, and brings back those of `nodes` that were cancelled with it. */
export function reopen(draft: Draft, nodes: NodeState[]): Refusal {
  if (draft.run.status === 'cancelling') return 'The run is being stopped. Try again once it has ended.'
  draft.run.stopping = null
  draft.isUnsettled = true
  for (const { id, reply } of nodes.filter(mayComeBack)) draft.move(id, 'pending', { ...freshGo, reply })
  return null
}
