import type { PickResult } from '../routing/pick'
import { place, type ReadyStep } from '../routing/place'
import type { Settings } from '../settings'
import { advanceRun, loadLockedRun } from '../store/advance-run'
import { databaseNow, type Tx, transact } from '../store/database'
import { openDecision } from '../store/decisions'
import type { Engine } from '../store/engine'
import { loadFleet } from '../store/fleet'
import { lock } from '../store/locks'
import { openAttempt } from '../store/open-attempt'
import { bulkyNodeColumns, stepFromRow } from '../store/step-rows'
import { wake } from '../store/wakeups'
import { addMs, formatDuration } from '../text/duration'
import type { StepState } from '../workflow/state'

/** Bounds one transaction. Waits that it leaves unexplained are explained by the next pass. */
const HOLDS_A_PASS = 50

interface Asking extends ReadyStep {
  runId: string
  runShortId: string
  state: StepState
}

type Wait = Extract<PickResult, { outcome: 'wait' }>

async function loadAskingSteps({ db, now }: Tx): Promise<Asking[]> {
  const rows = await db.node.findMany({
    where: { readySince: { not: null }, OR: [{ notBefore: null }, { notBefore: { lte: now } }] },
    orderBy: [{ readySince: 'asc' }, { runId: 'asc' }, { position: 'asc' }],
    omit: bulkyNodeColumns,
    include: { run: { select: { shortId: true, ownerId: true, projectId: true, workerId: true, workspace: true } } },
  })
  // A retry goes first, so that no other step has to work on the edits that its failed attempt left behind.
  const retriesFirst = rows.toSorted((a, b) => Number(b.retryPoolId !== null) - Number(a.retryPoolId !== null))
  return retriesFirst.map(({ run: { shortId, ownerId, projectId, workerId, workspace }, ...row }) => {
    const state = stepFromRow(row)
    const home = workerId && workspace ? { workerId, workspace } : null
    const { spec, retry, readySince } = state
    return {
      runId: row.runId,
      runShortId: shortId,
      ownerId,
      projectId,
      home,
      state,
      spec,
      retry,
      readySince: readySince ?? now,
    }
  })
}

function isAlreadyTold({ status, why, until }: StepState, wait: Wait): boolean {
  return status === 'waiting' && why === wait.why && until?.getTime() === wait.until?.getTime()
}

/** A wait with no known end needs a person after `maxWait`, and again that long after they chose to keep waiting. */
async function askAboutLongWait(tx: Tx, asking: Asking, wait: Wait, { maxWaitMs }: Settings['routing']): Promise<void> {
  const since = addMs(tx.now, -maxWaitMs)
  if (wait.isQueueing || wait.until !== null || asking.readySince > since) return
  const subject = { kind: 'long-wait', runId: asking.runId, nodeId: asking.state.id } as const
  if (await tx.db.decision.count({ where: { ...subject, OR: [{ closedAt: null }, { closedAt: { gt: since } }] } }))
    return
  const run = await loadLockedRun(tx, asking.runId)
  if (run?.state.steps.find(({ id }) => id === subject.nodeId)?.status !== 'waiting') return
  await openDecision(
    tx,
    asking.ownerId,
    subject,
    `Run ${asking.runShortId} has waited over ${formatDuration(maxWaitMs)}, with no known end. ${wait.why}`,
  )
  await wake(tx.db, `run:${asking.runId}`)
}

async function record(tx: Tx, { runId, state: seen }: Asking, result: PickResult, settings: Settings): Promise<void> {
  const run = await loadLockedRun(tx, runId)
  const step = run?.state.steps.find(({ id }) => id === seen.id)
  // A person may have cancelled or rerun it since it was read.
  if (!run || !step || step.readySince?.getTime() !== seen.readySince?.getTime()) return
  if (result.outcome === 'picked') return openAttempt(tx, run, step, result, settings)

  const { id: stepId, attemptId } = step
  const { why, candidates } = result
  if (result.outcome === 'wait') {
    await advanceRun(tx, run, { type: 'hold-step', stepId, why, until: result.until })
  } else {
    const last = attemptId ? await tx.db.attempt.findUnique({ where: { id: attemptId }, select: { why: true } }) : null
    await advanceRun(tx, run, { type: 'abandon-step', stepId, why, lastWhy: last?.why ?? null })
  }
  await tx.db.node.updateMany({ where: { runId, id: stepId }, data: { candidates } })
}

/** The one place where steps start. */
export async function placeReadySteps({ db, settings }: Engine): Promise<void> {
  if (!(await db.node.findFirst({ where: { readySince: { not: null } }, select: { id: true } }))) return
  await transact(db, async (begun) => {
    await lock(begun, 'placement')
    const tx = { db: begun.db, now: await databaseNow(begun.db) }
    const steps = await loadAskingSteps(tx)
    const placements = place(steps, await loadFleet(tx, settings), tx.now, settings.routing)

    let holds = 0
    for (const { step, result } of placements) {
      if (result.outcome !== 'wait') await record(tx, step, result, settings)
      else if (isAlreadyTold(step.state, result)) await askAboutLongWait(tx, step, result, settings.routing)
      else if (++holds <= HOLDS_A_PASS) await record(tx, step, result, settings)
    }
    if (holds > HOLDS_A_PASS) await wake(tx.db, 'placement')
  })
}
