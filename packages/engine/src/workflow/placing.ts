import type { Draft, Refusal } from './draft'

const NOT_READY = 'The step is no longer ready.'

export interface PlaceStep {
  type: 'place-step'
  stepId: string
  attemptId: string
  pool: string
  why: string
}

export function placeStep(draft: Draft, { stepId, attemptId, pool, why }: PlaceStep): Refusal {
  const step = draft.step(stepId)
  if (!step.readySince) return NOT_READY
  draft.events.push({ type: 'attempt-placed', nodeId: stepId, attemptId, pool, why })
  draft.moveStep(stepId, 'running', { attemptId, attemptCount: step.attemptCount + 1 })
  return null
}

export interface HoldStep {
  type: 'hold-step'
  stepId: string
  why: string
  until: Date | null
}

export function holdStep(draft: Draft, { stepId, why, until }: HoldStep): Refusal {
  const { readySince } = draft.step(stepId)
  if (!readySince) return NOT_READY
  draft.moveStep(stepId, 'waiting', { readySince, why, until })
  return null
}

export interface AbandonStep {
  type: 'abandon-step'
  stepId: string
  why: string
  /** Why its last attempt failed, if this was to be a retry. */
  lastWhy: string | null
}

/** No pool can ever take the step. If this was to be a retry, the failure that called for it is the one to tell. */
export function abandonStep(draft: Draft, { stepId, why, lastWhy }: AbandonStep): Refusal {
  const { readySince, retry, attemptId } = draft.step(stepId)
  if (!readySince) return NOT_READY
  if (retry && attemptId && lastWhy) {
    draft.effects.push({ type: 'record-follow-up', attemptId, followUp: 'none' })
    draft.moveStep(stepId, 'failed', { why: `${lastWhy} No other pool can take it.` })
  } else {
    draft.moveStep(stepId, 'failed', { why, failureKind: 'unavailable' })
  }
  return null
}
