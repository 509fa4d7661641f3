import type { FollowUp } from './failure-rule'
import type { RunState, RunStatus, StepState, StepStatus } from './state'
import type { Verdict } from './verdict'

export type AttemptNews = 'attempt-started' | 'attempt-unreachable' | 'attempt-reachable'

export type RunEvent =
  | { type: 'run-launched' | 'cancel-requested' }
  | { type: 'run-status-changed'; status: RunStatus }
  | { type: 'step-status-changed'; nodeId: string; status: StepStatus; why: string | null; until: string | null }
  | { type: 'rerun-requested'; nodeId: string }
  | { type: 'attempt-placed'; nodeId: string; attemptId: string; pool: string; why: string }
  | { type: AttemptNews; nodeId: string; attemptId: string }
  | {
      type: 'attempt-ended'
      nodeId: string
      attemptId: string
      outcome: Verdict['outcome']
      why: string
      followUp: FollowUp
    }

/** What the store must do beyond saving the state and its events. */
export type Effect =
  { type: 'stop-attempt'; attemptId: string } | { type: 'record-follow-up'; attemptId: string; followUp: FollowUp }

/** A run's next state while a rule works on it. Steps are replaced, never changed, so the store can tell which differ. */
export class Draft {
  readonly kind: RunState['kind']
  readonly events: RunEvent[] = []
  readonly effects: Effect[] = []
  #status: RunStatus
  readonly #steps: Map<string, StepState>

  constructor(
    state: RunState,
    readonly now: Date,
  ) {
    this.kind = state.kind
    this.#status = state.status
    this.#steps = new Map(state.steps.map((step) => [step.id, step]))
  }

  get status(): RunStatus {
    return this.#status
  }

  get steps(): StepState[] {
    return [...this.#steps.values()]
  }

  step(id: string): StepState {
    const step = this.#steps.get(id)
    if (!step) throw new Error(`The run has no step "${id}".`)
    return step
  }

  setStatus(status: RunStatus): void {
    if (status === this.#status) return
    this.#status = status
    this.events.push({ type: 'run-status-changed', status })
  }

  /** Moves a step to a status. What belonged to its last status is cleared, unless `more` sets it again. */
  moveStep(id: string, status: StepStatus, more: Partial<StepState> = {}): void {
    const step = {
      ...this.step(id),
      why: null,
      proof: null,
      readySince: null,
      notBefore: null,
      until: null,
      ...more,
      status,
    }
    this.#steps.set(id, step)
    this.events.push({
      type: 'step-status-changed',
      nodeId: id,
      status,
      why: step.why,
      until: step.until?.toISOString() ?? null,
    })
  }
}

/** A rule's answer: why it refuses its input, or null once it has applied it. */
export type Refusal = string | null
