import { addMs } from '../text/duration'
import type { AttemptNews, Draft, Refusal } from './draft'
import { followUpOf, type Response, respondTo } from './failure-rule'
import type { StepState } from './state'
import type { Failure, Verdict } from './verdict'

/** A lost attempt still speaks for its step, until a person replaces it. */
export function awaitsAttempt(step: StepState, attemptId: string): boolean {
  const isLost = step.status === 'failed' && step.failureKind === 'lost'
  return step.attemptId === attemptId && (step.status === 'running' || isLost)
}

export interface NoteAttempt {
  type: 'note-attempt'
  stepId: string
  attemptId: string
  news: AttemptNews
}

export function noteAttempt(draft: Draft, { stepId, attemptId, news }: NoteAttempt): Refusal {
  const step = draft.step(stepId)
  if (!awaitsAttempt(step, attemptId)) return 'The attempt was replaced.'
  draft.events.push({ type: news, nodeId: stepId, attemptId })
  if (step.status === 'failed') draft.moveStep(stepId, 'running', { failureKind: null })
  return null
}

export interface EndAttempt {
  type: 'end-attempt'
  stepId: string
  attemptId: string
  poolId: string | null
  verdict: Verdict
}

function followFailure(
  draft: Draft,
  step: StepState,
  failed: Failure,
  response: Response,
  poolId: string | null,
): void {
  const { outcome: failureKind, why } = failed
  if (response.type === 'none') {
    draft.moveStep(step.id, 'failed', { failureKind, why, until: failed.resetsAt })
    return
  }
  const mode = response.type === 'retry' ? response.mode : 'same'
  const again = { failureKind, why, readySince: draft.now, retry: poolId ? { poolId, mode } : null }
  if (response.type === 'retry') {
    draft.moveStep(step.id, 'ready', { ...again, retriesSpent: step.retriesSpent + 1 })
    return
  }
  const notBefore = addMs(draft.now, response.delayMs)
  draft.moveStep(step.id, 'waiting', { ...again, throttleTries: step.throttleTries + 1, notBefore, until: notBefore })
}

export function endAttempt(draft: Draft, { stepId, attemptId, poolId, verdict }: EndAttempt): Refusal {
  const step = draft.step(stepId)
  const counts = awaitsAttempt(step, attemptId)
  const failed =
    verdict.outcome === 'passed' || verdict.outcome === 'cancelled' || draft.status === 'cancelling' ? null : verdict
  const response: Response = counts && failed ? respondTo(failed, step) : { type: 'none' }
  const followUp = followUpOf(response)
  draft.events.push({
    type: 'attempt-ended',
    nodeId: stepId,
    attemptId,
    outcome: verdict.outcome,
    why: verdict.why,
    followUp,
  })
  draft.effects.push({ type: 'record-follow-up', attemptId, followUp })
  if (!counts) return null

  if (failed) followFailure(draft, step, failed, response, poolId)
  else if (verdict.outcome === 'passed')
    draft.moveStep(stepId, 'passed', { why: verdict.why, proof: verdict.proof, failureKind: null })
  else draft.moveStep(stepId, 'cancelled', { why: verdict.why, failureKind: null })
  return null
}
