import { freshness } from '../quota/meter'
import { type QuotaWindow, windowAt } from '../quota/window'
import type { PoolHealth } from '../routing/health'
import type { Fleet, HeldScope, WorkerState } from '../routing/place'
import type { PoolState } from '../routing/pool'
import type { Settings } from '../settings'
import { addMs } from '../text/duration'
import { isReachable } from '../workflow/liveness'

import type { Tx } from './database'
import type { Pool, PoolWindow } from './generated/client'

export type PoolRow = Pool & { windows: PoolWindow[] }

export interface LoadedFleet extends Fleet {
  pools: (PoolState & { row: PoolRow })[]
}

/** An attempt that holds a write scope: one in flight, or a lost writer, which has no slot. */
interface Holder extends HeldScope {
  poolId: string | null
}

export function healthOf(pool: Pool): PoolHealth {
  const { signInFailures, quarantinedUntil, strikes, benchedUntil, exhaustedAt, exhaustedUntil, billingErrorAt } = pool
  return { signInFailures, quarantinedUntil, strikes, benchedUntil, exhaustedAt, exhaustedUntil, billingErrorAt }
}

export function windowsOf({ windows }: PoolRow): QuotaWindow[] {
  return windows
    .map(({ minutes, usedPct, resetsAt, model }) => ({ minutes, usedPct, resetsAt, model: model || null }))
    .toSorted((a, b) => a.minutes - b.minutes || (a.model ?? '').localeCompare(b.model ?? ''))
}

function awaitsReading(pool: Pool, now: Date, settings: Settings): boolean {
  if (!pool.hasMeter || pool.meterError !== null) return false
  if (pool.readAt && freshness(pool.readAt, now, settings.meters) !== 'stale') return false
  return pool.meterAskedAt ? addMs(pool.meterAskedAt, settings.routing.readingPatienceMs) > now : pool.meterDueAt <= now
}

async function loadPools({ db, now }: Tx, live: Holder[], settings: Settings): Promise<LoadedFleet['pools']> {
  const rows = await db.pool.findMany({ include: { windows: true }, orderBy: { position: 'asc' } })
  return rows.map((row) => ({
    row,
    id: row.id,
    name: row.name,
    provider: row.provider,
    ownerId: row.ownerId,
    isShareable: row.billing === 'api-key',
    model: row.model,
    models: row.models,
    enabled: row.enabled,
    allowPaidUse: row.allowPaidUse,
    pacesOn: row.pacesOn,
    pausedUntil: row.pausedUntil,
    maxConcurrency: row.maxConcurrency,
    health: healthOf(row),
    windows: windowsOf(row).map((window) => windowAt(window, now)),
    awaitsReading: awaitsReading(row, now, settings),
    inflight: live.filter(({ poolId }) => poolId === row.id).length,
  }))
}

async function loadWorkers({ db, now }: Tx, live: Holder[], settings: Settings): Promise<WorkerState[]> {
  const rows = await db.worker.findMany({
    include: { logins: true, installs: true, checkouts: { orderBy: { createdAt: 'asc' } } },
    orderBy: { id: 'asc' },
  })
  return rows.map(({ id, name, slots, heardAt, diskNearlyFull, fullCheckouts, logins, installs, checkouts }) => ({
    id,
    name,
    diskNearlyFull,
    fullCheckouts,
    checkouts,
    reachable: isReachable(heardAt, now, settings.liveness),
    freeSlots: slots - live.filter(({ workerId }) => workerId === id).length,
    logins: logins.map((login) => {
      const install = installs.find(({ provider }) => provider === login.provider)
      return { ...login, loginCommand: install?.loginCommand ?? null, cliProblem: install?.problem ?? null }
    }),
  }))
}

export async function loadFleet(tx: Tx, settings: Settings): Promise<LoadedFleet> {
  // Attempts are read first. An attempt's end frees its slot and marks its pool in one commit, so whoever sees the
  // free slot also sees the mark.
  const scopes = await tx.db.$queryRaw<Holder[]>`
    SELECT attempt."workerId", attempt."poolId", attempt.workspace, node.spec->>'lane' AS lane, node.spec->'files' AS files,
      (SELECT "shortId" FROM "Run" WHERE id = attempt."runId" AND attempt.status = 'lost') AS "lostIn"
    FROM "Attempt" attempt JOIN "Node" node ON node."runId" = attempt."runId" AND node.id = attempt."stepId"
    WHERE attempt."holdsScope" AND attempt."workerId" IS NOT NULL`
  const live = scopes.filter(({ lostIn }) => lostIn === null)
  return { scopes, workers: await loadWorkers(tx, live, settings), pools: await loadPools(tx, live, settings) }
}
