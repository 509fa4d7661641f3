import { expectedMinutes } from '../quota/expected-minutes'
import { MINUTE_MS } from '../text/duration'
import type { StepSpec } from '../workflow/step'
import type { Verdict } from '../workflow/verdict'
import type { Queries, Tx } from './database'

const RECENT_ENTRIES = 50

/** An attempt that stalled, or was refused or cut short, says nothing of how long such work takes. */
const FINISHED: Verdict['outcome'][] = ['passed', 'not-produced', 'failed-evidence', 'schema', 'permission']

async function recentMinutes(
  db: Queries,
  where: Pick<StepSpec, 'lane' | 'effort'> & { poolId?: string },
): Promise<number[]> {
  const rows = await db.ledgerEntry.findMany({
    where: { ...where, activeMinutes: { gt: 0 }, outcome: { in: FINISHED } },
    orderBy: { endedAt: 'desc' },
    take: RECENT_ENTRIES,
    select: { activeMinutes: true },
  })
  return rows.flatMap(({ activeMinutes }) => activeMinutes ?? [])
}

export async function openLedgerEntry(
  { db, now }: Tx,
  attemptId: string,
  poolId: string,
  { lane, effort }: StepSpec,
): Promise<void> {
  const history = {
    pool: await recentMinutes(db, { lane, effort, poolId }),
    all: await recentMinutes(db, { lane, effort }),
  }
  const { minutes } = expectedMinutes({ lane, effort }, history)
  await db.ledgerEntry.createMany({
    data: { attemptId, poolId, lane, effort, expectedMinutes: minutes, startedAt: now },
  })
}

export async function closeLedgerEntry(
  db: Queries,
  attemptId: string,
  { endedAt, outcome, activeMs }: { endedAt: Date; outcome: string; activeMs: number | null },
): Promise<void> {
  const activeMinutes = activeMs === null ? null : activeMs / MINUTE_MS
  await db.ledgerEntry.updateMany({ where: { attemptId }, data: { endedAt, outcome, activeMinutes } })
}

export async function reopenLedgerEntry(db: Queries, attemptId: string): Promise<void> {
  await db.ledgerEntry.updateMany({ where: { attemptId }, data: { endedAt: null, outcome: null } })
}
