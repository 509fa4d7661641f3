import { expectedMinutes } from '../quota/expected-minutes'
import { MINUTE_MS } from '../text/duration'
import type { StepSpec } from '../workflow/step'
import type { Verdict } from '../workflow/verdict'
import type { Queries, Tx } from './database'
import { Prisma } from './generated/client'
import { inserting, updating } from './writes'

const RECENT_ENTRIES = 50

/** An attempt that stalled, or was refused or cut short, says nothing of how long such work takes. */
const FINISHED: Verdict['outcome'][] = ['passed', 'not-produced', 'failed-evidence', 'schema', 'permission']

/** The minutes of recent attempts of this kind, on this pool and on all. */
async function recentMinutes(
  db: Queries,
  poolId: string,
  { lane, effort }: StepSpec,
): Promise<{ pool: number[]; all: number[] }> {
  const recent = (onPool: Prisma.Sql): Prisma.Sql => Prisma.sql`ARRAY(
    SELECT "activeMinutes" FROM "LedgerEntry"
    WHERE lane = ${lane} AND effort = ${effort} AND "activeMinutes" > 0 AND outcome = ANY(${FINISHED}::text[]) ${onPool}
    ORDER BY "endedAt" DESC LIMIT ${RECENT_ENTRIES})`
  const [history] = await db.$queryRaw<[{ pool: number[]; all: number[] }]>`
    SELECT ${recent(Prisma.sql`AND "poolId" = ${poolId}`)} AS pool, ${recent(Prisma.empty)} AS "all"`
  return history
}

/** The write that opens an attempt's entry. */
export async function openingEntry(
  { db, now }: Tx,
  attemptId: string,
  poolId: string,
  spec: StepSpec,
): Promise<Prisma.Sql | null> {
  const { lane, effort } = spec
  const { minutes } = expectedMinutes(spec, await recentMinutes(db, poolId, spec))
  return inserting('LedgerEntry', [
    { id: attemptId, attemptId, poolId, lane, effort, expectedMinutes: minutes, startedAt: now },
  ])
}

export function closingEntry(
  attemptId: string,
  { endedAt, outcome, activeMs }: { endedAt: Date; outcome: string; activeMs: number | null },
): Prisma.Sql | null {
  const activeMinutes = activeMs === null ? null : activeMs / MINUTE_MS
  return updating('LedgerEntry', [{ endedAt, outcome, activeMinutes }], Prisma.sql`kept."attemptId" = ${attemptId}`)
}

export async function reopenLedgerEntry(db: Queries, attemptId: string): Promise<void> {
  await db.ledgerEntry.updateMany({ where: { attemptId }, data: { endedAt: null, outcome: null } })
}
