import type { Draft } from './draft'
import type { RunStatus, StepState, StepStatus } from './state'

const BLOCKING: StepStatus[] = ['failed', 'blocked', 'cancelled']

function settleStep(draft: Draft, step: StepState): boolean {
  const dependencies = step.dependsOn.map((id) => draft.step(id))
  const blocker = dependencies.find(({ status }) => BLOCKING.includes(status))
  const status = blocker ? 'blocked' : dependencies.every((one) => one.status === 'passed') ? 'ready' : 'pending'
  if (status === step.status) return false
  draft.moveStep(step.id, status, {
    readySince: status === 'ready' ? draft.now : null,
    why: blocker ? `It depends on ${blocker.id}, which has not passed.` : null,
  })
  return true
}

function runStatus({ kind, status, steps }: Draft): RunStatus {
  const some = (wanted: StepStatus): boolean => steps.some((step) => step.status === wanted)
  if (steps.every((step) => step.status === 'passed')) return 'completed'
  if (status === 'cancelling' || status === 'cancelled') return some('running') ? 'cancelling' : 'cancelled'
  if (some('running')) return 'running'
  if (some('ready')) return status === 'queued' ? 'queued' : 'running'
  if (some('waiting')) return 'waiting'
  if (!some('failed')) return 'cancelled'
  return kind === 'task' ? 'failed' : 'waiting'
}

/** Draws the consequences of an input: which steps are now ready or blocked, and where that leaves the run. */
export function settle(draft: Draft): void {
  const unstarted = (): StepState[] => draft.steps.filter(({ status }) => status === 'pending' || status === 'blocked')
  // Blocking travels down a chain of dependents, which need not be in program order.
  while (unstarted().filter((step) => settleStep(draft, step)).length > 0);
  draft.setStatus(runStatus(draft))
}
