import { type CancelRun, cancelRun, type RerunStep, rerunStep } from './controls'
import { Draft, type Effect, type Refusal, type RunEvent } from './draft'
import { type AbandonStep, abandonStep, type HoldStep, holdStep, type PlaceStep, placeStep } from './placing'
import { type EndAttempt, endAttempt, type NoteAttempt, noteAttempt } from './results'
import { settle } from './settle'
import type { RunState } from './state'

export type RunInput =
  { type: 'launch-run' } | PlaceStep | HoldStep | AbandonStep | NoteAttempt | EndAttempt | CancelRun | RerunStep

export type Advanced =
  { outcome: 'advanced'; state: RunState; events: RunEvent[]; effects: Effect[] } | { outcome: 'refused'; why: string }

type Inputs = { [Input in RunInput as Input['type']]: Input }

function launchRun(draft: Draft): Refusal {
  draft.events.push({ type: 'run-launched' })
  return null
}

const RULES: { [Type in keyof Inputs]: (draft: Draft, input: Inputs[Type]) => Refusal } = {
  'launch-run': launchRun,
  'place-step': placeStep,
  'hold-step': holdStep,
  'abandon-step': abandonStep,
  'note-attempt': noteAttempt,
  'end-attempt': endAttempt,
  'cancel-run': cancelRun,
  'rerun-step': rerunStep,
}

function apply<Type extends keyof Inputs>(draft: Draft, type: Type, input: Inputs[Type]): Refusal {
  return RULES[type](draft, input)
}

/** What one input does to one run. It starts nothing: a step that becomes ready is left for `place`. */
export function advance(state: RunState, input: RunInput, now: Date): Advanced {
  const draft = new Draft(state, now)
  const refusal = apply(draft, input.type, input)
  if (refusal !== null) return { outcome: 'refused', why: refusal }
  settle(draft)
  const { kind, status, steps, events, effects } = draft
  return { outcome: 'advanced', state: { kind, status, steps }, events, effects }
}
