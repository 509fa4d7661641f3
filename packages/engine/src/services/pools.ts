import { z } from 'zod'
import { windowName } from '../quota/window'
import { databaseNow, type Queries, type Tx, transact } from '../store/database'
import { closeDecisions } from '../store/decisions'
import type { Engine } from '../store/engine'
import { loadFleet } from '../store/fleet'
import type { Pool } from '../store/generated/client'
import { lock } from '../store/locks'
import { restorePool } from '../store/pool-health'
import { readWhenReady, wake } from '../store/wakeups'
import { addMs } from '../text/duration'
import { referenceSchema } from './fields'
import { type PoolView, poolView } from './pool-view'
import { type Caller, isRefused, type Refused, refuse, unknownName } from './refusal'
import { rescanWorkers } from './workers'

const READ_PATIENCE_MS = 45_000
const concurrencyError = "A pool's concurrency is a whole number from 1 to 64."

export const poolReferenceSchema = z.strictObject({ pool: referenceSchema })
export const updatePoolSchema = poolReferenceSchema.extend({
  enabled: z.boolean().optional(),
  allowPaidUse: z.boolean().optional(),
  /** The name of one of its windows. Null goes back to the default. */
  pacesOn: referenceSchema.toLowerCase().nullable().optional(),
  /** Null goes back to the default. */
  maxConcurrency: z.int(concurrencyError).min(1, concurrencyError).max(64, concurrencyError).nullable().optional(),
})
export const pausePoolSchema = poolReferenceSchema.extend({
  until: z.iso.datetime({
    offset: true,
    error: 'Give the time in ISO form with its zone, such as 2030-01-31T08:00:00Z.',
  }),
})

export async function listPools({ db, settings }: Engine): Promise<PoolView[]> {
  const now = await databaseNow(db)
  const fleet = await loadFleet({ db, now }, settings)
  return fleet.pools.map((pool) => poolView(pool, fleet, now, settings))
}

export async function findPool(db: Queries, { userId }: Caller, name: string): Promise<Pool | Refused> {
  const pools = await db.pool.findMany({ where: { ownerId: userId }, orderBy: { position: 'asc' } })
  const found = pools.find((pool) => pool.name === name.toLowerCase())
  return (
    found ??
    refuse(
      'not-found',
      unknownName(
        'pool',
        name,
        pools.map((pool) => pool.name),
      ),
    )
  )
}

/** Looks for logins, reads every meter now, and waits for the readings. */
export async function refreshPools(engine: Engine, caller: Caller): Promise<PoolView[] | Refused> {
  const { db, wakeups, settings } = engine
  const rescanned = await rescanWorkers(engine, caller)
  if (isRefused(rescanned)) return rescanned

  const now = await databaseNow(db)
  const heardAt = { gt: addMs(now, -settings.liveness.unreachableAfterMs) }
  const readable = { ownerId: caller.userId, hasMeter: true, logins: { some: { signedIn: true, worker: { heardAt } } } }
  await db.pool.updateMany({ where: readable, data: { meterDueAt: now } })
  await wake(db, 'meters')
  const unread = { ...readable, OR: [{ meterDueAt: { lte: now } }, { meterAskedAt: { not: null } }] }
  await readWhenReady(wakeups, { topic: 'pools', timeoutMs: READ_PATIENCE_MS }, async () =>
    (await db.pool.count({ where: unread })) === 0 ? true : null,
  )
  return listPools(engine)
}

async function changePool(
  engine: Engine,
  caller: Caller,
  name: string,
  change: (tx: Tx, id: string) => Promise<unknown>,
): Promise<PoolView | Refused> {
  const result = await transact(engine.db, async (tx) => {
    await lock(tx, 'pools')
    const pool = await findPool(tx.db, caller, name)
    if (isRefused(pool)) return pool
    const changed = await change(tx, pool.id)
    await wake(tx.db, 'pools', 'placement')
    return isRefused(changed) ? changed : pool
  })
  if (isRefused(result)) return result
  const view = (await listPools(engine)).find((pool) => pool.name === result.name)
  return view ?? refuse('not-found', 'The pool has just been removed.')
}

export function updatePool(
  engine: Engine,
  caller: Caller,
  { pool, ...data }: z.infer<typeof updatePoolSchema>,
): Promise<PoolView | Refused> {
  return changePool(engine, caller, pool, async (tx, id) => {
    const before = await tx.db.pool.findUniqueOrThrow({ where: { id }, include: { windows: { where: { model: '' } } } })
    const windows = before.windows.map(({ minutes }) => windowName(minutes))
    if (data.pacesOn && !windows.includes(data.pacesOn))
      return refuse('bad-input', unknownName('window', data.pacesOn, windows))
    // The limit that stopped it no longer binds a pool that may pay its way.
    const lifted = data.allowPaidUse && !before.allowPaidUse ? { exhaustedAt: null, exhaustedUntil: null } : {}
    await tx.db.pool.update({ where: { id }, data: { ...data, ...lifted } })
    if (data.allowPaidUse) await closeDecisions(tx, [{ kind: 'pool-paid-use', poolId: id }], caller.userId)
    return null
  })
}

export function pausePool(
  engine: Engine,
  caller: Caller,
  { pool, until }: z.infer<typeof pausePoolSchema>,
): Promise<PoolView | Refused> {
  const pausedUntil = new Date(until)
  return changePool(engine, caller, pool, async ({ db, now }, id) =>
    pausedUntil > now
      ? db.pool.update({ where: { id }, data: { pausedUntil } })
      : refuse('bad-input', `${until} has passed. Give a time in the future.`),
  )
}

/** Ends a pause, a quarantine, a bench, a billing hold or a usage limit. A full window still counts. */
export function resumePool(
  engine: Engine,
  caller: Caller,
  { pool }: z.infer<typeof poolReferenceSchema>,
): Promise<PoolView | Refused> {
  return changePool(engine, caller, pool, async (tx, id) => {
    await tx.db.pool.update({ where: { id }, data: { pausedUntil: null } })
    await restorePool(tx, id, caller.userId)
  })
}
