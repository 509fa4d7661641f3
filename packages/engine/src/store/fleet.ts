import { freshness } from '../quota/meter'
import { type QuotaWindow, windowAt } from '../quota/window'
import type { PoolHealth } from '../routing/health'
import type { Fleet, HeldScope, WorkerState } from '../routing/place'
import type { PoolState } from '../routing/pool'
import type { Settings } from '../settings'
import { addMs } from '../text/duration'
import { isReachable } from '../workflow/liveness'
import type { StepSpec } from '../workflow/step'
import type { Tx } from './database'
import type { Pool, PoolWindow } from './generated/client'

export type PoolRow = Pool & { windows: PoolWindow[] }

export interface LoadedFleet extends Fleet {
  pools: (PoolState & { row: PoolRow })[]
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

async function loadPools({ db, now }: Tx, settings: Settings): Promise<LoadedFleet['pools']> {
  // The ledger is read first. An attempt's end frees its row and marks its pool in one commit, so whoever
  // sees the free row also sees the mark.
  const inflight = await db.ledgerEntry.groupBy({ by: ['poolId'], where: { endedAt: null }, _count: true })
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
    inflight: inflight.find(({ poolId }) => poolId === row.id)?._count ?? 0,
  }))
}

async function loadWorkers({ db, now }: Tx, settings: Settings): Promise<WorkerState[]> {
  const live = await db.attempt.groupBy({
    by: ['workerId'],
    where: { status: { in: ['starting', 'running', 'unreachable'] } },
    _count: true,
  })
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
    freeSlots: slots - (live.find(({ workerId }) => workerId === id)?._count ?? 0),
    logins: logins.map((login) => {
      const install = installs.find(({ provider }) => provider === login.provider)
      return { ...login, loginCommand: install?.loginCommand ?? null, cliProblem: install?.problem ?? null }
    }),
  }))
}

async function loadScopes({ db }: Tx): Promise<HeldScope[]> {
  const rows = await db.attempt.findMany({
    where: { holdsScope: true },
    select: {
      workerId: true,
      workspace: true,
      status: true,
      step: { select: { spec: true } },
      run: { select: { shortId: true } },
    },
  })
  return rows.flatMap(({ workerId, workspace, status, step, run }) => {
    const { lane, files } = step.spec as StepSpec
    const lostIn = status === 'lost' ? run.shortId : null
    return workerId ? { workerId, workspace, lane, files, lostIn } : []
  })
}

export async function loadFleet(tx: Tx, settings: Settings): Promise<LoadedFleet> {
  return {
    scopes: await loadScopes(tx),
    workers: await loadWorkers(tx, settings),
    pools: await loadPools(tx, settings),
  }
}
