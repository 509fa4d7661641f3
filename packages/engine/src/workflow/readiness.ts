import type { Draft } from './draft'
import type { NodeState, StepState, StepStatus } from './state'

const BLOCKING: StepStatus[] = ['failed', 'blocked', 'cancelled']

/** Holds a node back while its prerequisites have not passed. False once they all have. */
export function holdForPrerequisites(draft: Draft, node: NodeState, waitingStatus: StepStatus = 'pending'): boolean {
  const prerequisites = draft.prerequisites(node)
  if (prerequisites.every(({ status }) => status === 'passed')) return false
  const blocker = prerequisites.find(({ status }) => BLOCKING.includes(status))
  const status = blocker ? 'blocked' : waitingStatus
  if (status !== node.status)
    draft.move(node.id, status, { why: blocker ? `It needs ${blocker.id}, which has not passed.` : null })
  return true
}

/** A step that asks to be placed goes back to waiting for a dependency that has been reopened. */
export function settleStep(draft: Draft, step: StepState): void {
  const isHeld = step.status === 'pending' || step.status === 'blocked'
  if (!isHeld && step.readySince === null) return
  if (!holdForPrerequisites(draft, step) && isHeld) draft.move(step.id, 'ready', { readySince: draft.now })
}
