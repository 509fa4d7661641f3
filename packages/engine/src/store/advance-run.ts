import { advance, type RunInput } from '../workflow/advance'
import type { Effect } from '../workflow/draft'
import { hasEnded, type RunState } from '../workflow/state'
import type { Tx } from './database'
import { closeDecisions } from './decisions'
import { lockRun } from './locks'
import { sendCancel } from './outbox'
import { bulkyNodeColumns, stepColumns, stepFromRow } from './step-rows'
import { wake } from './wakeups'

export interface LockedRun {
  id: string
  ownerId: string
  state: RunState
  eventCount: number
}

/** Null if the run has been deleted. */
export async function loadLockedRun(tx: Tx, id: string): Promise<LockedRun | null> {
  if (!(await lockRun(tx, id))) return null
  const { ownerId, kind, status, eventCount } = await tx.db.run.findUniqueOrThrow({ where: { id } })
  const rows = await tx.db.node.findMany({ where: { runId: id }, orderBy: { position: 'asc' }, omit: bulkyNodeColumns })
  return { id, ownerId, eventCount, state: { kind, status, steps: rows.map(stepFromRow) } }
}

async function carryOut(tx: Tx, effect: Effect): Promise<void> {
  if (effect.type === 'stop-attempt') await sendCancel(tx, effect.attemptId)
  else await tx.db.attempt.updateMany({ where: { id: effect.attemptId }, data: { followUp: effect.followUp } })
}

/** The only way that a run changes. Brings `run` up to date, and gives the refusal if there was one. */
export async function advanceRun(tx: Tx, run: LockedRun, input: RunInput): Promise<string | null> {
  const { db, now } = tx
  const result = advance(run.state, input, now)
  if (result.outcome === 'refused') return result.why

  const { state, events, effects } = result
  const runId = run.id
  const changed = state.steps.filter((step, index) => step !== run.state.steps[index])
  for (const step of changed) await db.node.updateMany({ where: { runId, id: step.id }, data: stepColumns(step) })
  await db.event.createMany({
    data: events.map(({ type, ...data }, index) => ({
      runId,
      number: run.eventCount + index + 1,
      type,
      nodeId: 'nodeId' in data ? data.nodeId : null,
      data,
      at: now,
    })),
  })
  const eventCount = run.eventCount + events.length
  const endedAt = !hasEnded(state.status) ? null : state.status === run.state.status ? undefined : now
  await db.run.updateMany({ where: { id: runId }, data: { status: state.status, eventCount, endedAt } })
  for (const effect of effects) await carryOut(tx, effect)

  const doneWaiting = run.state.steps.filter(
    (step, index) => step.status === 'waiting' && state.steps[index]?.status !== 'waiting',
  )
  await closeDecisions(
    tx,
    doneWaiting.map(({ id }) => ({ kind: 'long-wait', runId, nodeId: id })),
  )
  await wake(db, `run:${runId}`, ...(changed.some(({ status }) => status === 'ready') ? (['placement'] as const) : []))
  Object.assign(run, { state, eventCount })
  return null
}
