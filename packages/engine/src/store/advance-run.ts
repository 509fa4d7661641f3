import { randomUUID } from 'node:crypto'
import { advance, type RunInput } from '../workflow/advance'
import { roomOf } from '../workflow/budget'
import type { Effect } from '../workflow/events'
import { type Need, needsOf } from '../workflow/needs'
import { hasEnded, type RunState } from '../workflow/state'
import type { Tx } from './database'
import { closeDecisions, openDecision } from './decisions'
import { lockRun } from './locks'
import { sendCancel } from './outbox'
import { bulkyRunColumns, rememberNodes, saveNodes, stateOf } from './run-state'
import { wake } from './wakeups'

export interface LockedRun {
  id: string
  shortId: string
  ownerId: string
  state: RunState
  eventCount: number
}

/** Null if the run has been deleted. */
export async function loadLockedRun(tx: Tx, id: string): Promise<LockedRun | null> {
  if (!(await lockRun(tx, id))) return null
  const row = await tx.db.run.findUniqueOrThrow({ where: { id }, omit: bulkyRunColumns })
  return {
    id,
    shortId: row.shortId,
    ownerId: row.ownerId,
    eventCount: row.eventCount,
    state: await stateOf(tx.db, row),
  }
}

async function carryOut(tx: Tx, effect: Effect): Promise<void> {
  if (effect.type === 'stop-attempt') await sendCancel(tx, effect.attemptId)
  else await tx.db.attempt.updateMany({ where: { id: effect.attemptId }, data: { followUp: effect.followUp } })
}

/** A run's decision rows follow from its state, so none is left open or missed. */
async function syncDecisions(
  tx: Tx,
  { id: runId, ownerId, state: before }: LockedRun,
  after: RunState,
  userId?: string,
): Promise<void> {
  const keyed = (state: RunState): Map<string, Need> =>
    new Map(needsOf(state).map((need) => [`${need.kind}:${need.nodeId}:${need.summary}`, need]))
  const [had, has] = [keyed(before), keyed(after)]
  const met = [...had].filter(([key]) => !has.has(key)).map(([, { kind, nodeId }]) => ({ kind, runId, nodeId }))
  const doneWaiting = before.nodes.filter(
    (node, index) => node.status === 'waiting' && after.nodes[index]?.status !== 'waiting',
  )
  await closeDecisions(
    tx,
    [...met, ...doneWaiting.map(({ id }) => ({ kind: 'long-wait' as const, runId, nodeId: id }))],
    userId,
  )
  for (const [key, { kind, nodeId, summary }] of has)
    if (!had.has(key)) await openDecision(tx, ownerId, { kind, runId, nodeId }, summary)
}

/** The only way that a run changes. Brings `run` up to date, and gives the refusal if there was one. */
export async function advanceRun(tx: Tx, run: LockedRun, input: RunInput, userId?: string): Promise<string | null> {
  const { db, now } = tx
  const result = advance(run.state, input, now)
  if (result.outcome === 'refused') return result.why

  const { state, events, effects } = result
  const { nodes, ...fields } = state
  const runId = run.id
  await saveNodes(db, runId, run.state.nodes, nodes, 'nodes' in input ? input.nodes : [])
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
  const [room, revision] = [roomOf(state), randomUUID()]
  await db.run.updateMany({ where: { id: runId }, data: { ...fields, room, revision, eventCount, endedAt } })
  rememberNodes(runId, revision, nodes)
  for (const effect of effects) await carryOut(tx, effect)
  await syncDecisions(tx, run, state, userId)

  const isNewsToPlacement =
    room > 0 &&
    input.type !== 'place-step' &&
    input.type !== 'note-attempt' &&
    nodes.some(({ readySince }) => readySince)
  await wake(db, `run:${runId}`, ...(isNewsToPlacement ? (['placement'] as const) : []))
  Object.assign(run, { state, eventCount })
  return null
}
