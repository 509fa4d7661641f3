import type { Draft, Refusal } from './draft'
import { hasEnded, type StepState, type StepStatus } from './state'

const UNSTARTED: StepStatus[] = ['pending', 'ready', 'waiting', 'blocked']

export interface CancelRun {
  type: 'cancel-run'
}

export function cancelRun(draft: Draft): Refusal {
  const isLost = (step: StepState): boolean => step.status === 'failed' && step.failureKind === 'lost'
  if (hasEnded(draft.status) && !draft.steps.some(isLost)) return `The run has already ended as ${draft.status}.`
  if (draft.status === 'cancelling') return null
  draft.events.push({ type: 'cancel-requested' })
  draft.setStatus('cancelling')
  for (const step of draft.steps) {
    const { id, status, attemptId } = step
    if ((status === 'running' || isLost(step)) && attemptId) draft.effects.push({ type: 'stop-attempt', attemptId })
    if (isLost(step))
      draft.moveStep(id, 'cancelled', {
        why: 'Cancelled while it was lost. Its agent is stopped when its worker returns.',
        failureKind: null,
      })
    if (UNSTARTED.includes(status))
      draft.moveStep(id, 'cancelled', { why: 'Cancelled while it waited.', failureKind: null })
  }
  return null
}

export interface RerunStep {
  type: 'rerun-step'
  stepId: string
}

export function rerunStep(draft: Draft, { stepId }: RerunStep): Refusal {
  const { status, failureKind, attemptId } = draft.step(stepId)
  if (status !== 'failed' && status !== 'cancelled')
    return `Only a failed or cancelled step can be rerun, and this one is ${status}.`
  if (draft.status === 'cancelling') return 'The run is being cancelled. Rerun the step once it has ended.'
  draft.events.push({ type: 'rerun-requested', nodeId: stepId })
  if (failureKind === 'lost' && attemptId) draft.effects.push({ type: 'stop-attempt', attemptId })
  draft.setStatus('queued')
  draft.moveStep(stepId, 'pending', {
    attemptId: null,
    failureKind: null,
    retriesSpent: 0,
    throttleTries: 0,
    retry: null,
  })
  return null
}
