import { z } from 'zod'
import { databaseNow } from '../store/database'
import type { Engine } from '../store/engine'
import { decisionViewSchema, listDecisions } from './decisions'
import { iso, timeSchema } from './fields'
import { assignmentSchema, listAssignments } from './ledger'
import { runSummarySchema, summariseRuns } from './list-runs'
import type { Caller } from './refusal'

const LISTED_RUNS = 20

const runListSchema = z.object({ count: z.number(), runs: z.array(runSummarySchema) })

export const overviewSchema = z.object({
  /** When this was read. Marking runs as seen up to here misses none that ended since. */
  asOf: timeSchema,
  seenAt: timeSchema.nullable(),
  runCount: z.number(),
  decisions: z.array(decisionViewSchema),
  running: z.array(assignmentSchema),
  /** Queued, waiting or paused, oldest first. */
  waiting: runListSchema,
  /** Ended since `seenAt`, latest first. */
  ended: runListSchema,
})

export const markSeenSchema = z.strictObject({ asOf: timeSchema })

export async function readOverview(engine: Engine, { userId }: Caller): Promise<z.infer<typeof overviewSchema>> {
  const { db } = engine
  const now = await databaseNow(db)
  const { runsSeenAt } = await db.user.findUniqueOrThrow({ where: { id: userId } })
  const list = async (query: Parameters<typeof summariseRuns>[1]): Promise<z.infer<typeof runListSchema>> => ({
    count: await db.run.count({ where: query.where }),
    runs: await summariseRuns(db, { ...query, take: LISTED_RUNS }),
  })
  const [runCount, decisions, running, waiting, ended] = await Promise.all([
    db.run.count(),
    listDecisions(engine, { ownerId: userId }),
    listAssignments(engine),
    list({ where: { status: { in: ['queued', 'waiting', 'paused'] } }, orderBy: { id: 'asc' } }),
    list({ where: { endedAt: { gt: runsSeenAt ?? new Date(0) } }, orderBy: { endedAt: 'desc' } }),
  ])
  return { asOf: now.toISOString(), seenAt: iso(runsSeenAt), runCount, decisions, running, waiting, ended }
}

export async function markRunsSeen(
  { db }: Engine,
  { userId }: Caller,
  { asOf }: z.infer<typeof markSeenSchema>,
): Promise<{ seenAt: string }> {
  const runsSeenAt = new Date(Math.min(Date.parse(asOf), (await databaseNow(db)).getTime()))
  await db.user.update({ where: { id: userId }, data: { runsSeenAt } })
  return { seenAt: runsSeenAt.toISOString() }
}
