import type { StepState } from '../workflow/state'
import { type LockedRun, loadLockedRun } from './advance-run'
import type { Tx } from './database'
import type { Attempt } from './generated/client'

/** The columns of an attempt that can be large. */
const bulkyAttemptColumns = { prompt: true, routeCandidates: true, facts: true } as const

export interface LockedAttempt {
  attempt: Omit<Attempt, keyof typeof bulkyAttemptColumns>
  run: LockedRun
  step: StepState
  workerId: string
}

/** An attempt changes only under its run's lock. Null if this worker has no such attempt. */
export async function loadLockedAttempt(tx: Tx, workerId: string, id: string): Promise<LockedAttempt | null> {
  const found = await tx.db.attempt.findUnique({ where: { id, workerId }, select: { runId: true } })
  const run = found && (await loadLockedRun(tx, found.runId))
  if (!run) return null
  const attempt = await tx.db.attempt.findUniqueOrThrow({ where: { id }, omit: bulkyAttemptColumns })
  const step = run.state.steps.find((one) => one.id === attempt.stepId)
  if (!step) throw new Error(`Attempt ${id} has no step.`)
  return { attempt, run, step, workerId }
}
