import type { z } from 'zod'
import { advanceRun, type LockedRun, loadLockedRun } from '../store/advance-run'
import { type Tx, transact } from '../store/database'
import type { Engine } from '../store/engine'
import { wake } from '../store/wakeups'
import type { RunInput } from '../workflow/advance'
import { hasEnded } from '../workflow/state'
import { referenceSchema } from './fields'
import { findRunId, noSuchRun, type RunReference, runReferenceSchema } from './find-run'
import { isRefused, type Refused, refuse, unknownName } from './refusal'
import type { StartedRun } from './start-task'

export const stepReferenceSchema = runReferenceSchema.extend({ step: referenceSchema })

/** Gives the run as it stands after the change. */
function changeRun(
  { db }: Engine,
  reference: string,
  change: (tx: Tx, run: LockedRun) => Promise<Refused | null>,
): Promise<StartedRun | Refused> {
  return transact(db, async (tx) => {
    const runId = await findRunId(tx.db, reference)
    if (isRefused(runId)) return runId
    const run = await loadLockedRun(tx, runId)
    if (!run) return noSuchRun(reference)
    const { shortId } = await tx.db.run.findUniqueOrThrow({ where: { id: runId }, select: { shortId: true } })
    return (await change(tx, run)) ?? { runId, shortId, status: run.state.status }
  })
}

async function apply(tx: Tx, run: LockedRun, input: RunInput): Promise<Refused | null> {
  const refusal = await advanceRun(tx, run, input)
  return refusal === null ? null : refuse('conflict', refusal)
}

export function cancelRun(engine: Engine, { run }: RunReference): Promise<StartedRun | Refused> {
  return changeRun(engine, run, (tx, locked) => apply(tx, locked, { type: 'cancel-run' }))
}

export function rerunStep(
  engine: Engine,
  { run, step }: z.infer<typeof stepReferenceSchema>,
): Promise<StartedRun | Refused> {
  return changeRun(engine, run, async (tx, locked) => {
    const ids = locked.state.steps.map(({ id }) => id)
    const stepId = step.toLowerCase()
    return ids.includes(stepId)
      ? apply(tx, locked, { type: 'rerun-step', stepId })
      : refuse('not-found', unknownName('step', step, ids))
  })
}

/** Its ledger entries stay, because they belong to their pools. The workspace is not touched. */
export function deleteRun(engine: Engine, { run }: RunReference): Promise<StartedRun | Refused> {
  return changeRun(engine, run, async ({ db }, { id: runId, state }) => {
    if (!hasEnded(state.status))
      return refuse('conflict', `The run is ${state.status}. Cancel it first: \`paceline workflow cancel ${run}\`.`)
    const attempts = await db.attempt.findMany({ where: { runId }, select: { id: true, holdsScope: true } })
    if (attempts.some(({ holdsScope }) => holdsScope)) {
      return refuse(
        'conflict',
        'An agent of this run was lost and may still be editing. Confirm on the Overview that it has stopped, or bring its worker back.',
      )
    }
    await db.command.deleteMany({ where: { attemptId: { in: attempts.map(({ id }) => id) } } })
    await db.run.delete({ where: { id: runId } })
    await wake(db, `run:${runId}`, 'pools')
    return null
  })
}
