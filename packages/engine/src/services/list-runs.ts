import { z } from 'zod'
import type { Queries } from '../store/database'
import type { Engine } from '../store/engine'
import type { Prisma } from '../store/generated/client'
import { storableText } from '../text/storable'
import { runStatusSchema } from '../workflow/state'
import { laneSchema, type StepSpec } from '../workflow/step'
import { type FailureKind, failureKindSchema, type Proof, proofSchema } from '../workflow/verdict'
import { iso, referenceSchema, timeSchema } from './fields'
import { findProject } from './projects'
import { isRefused, type Refused } from './refusal'

const limitError = 'The limit is a whole number from 1 to 200.'

export const runsQuerySchema = z.strictObject({
  /** Looked for in the short id, the goal and the prompt. */
  search: storableText.trim().max(200, 'A search is at most 200 characters.').optional(),
  status: z.enum(runStatusSchema.options, `The status is one of: ${runStatusSchema.options.join(', ')}.`).optional(),
  project: referenceSchema.optional(),
  since: z.iso
    .datetime({ offset: true, error: 'Give `since` in ISO form with its zone, such as 2030-01-31T08:00:00Z.' })
    .optional(),
  limit: z.int(limitError).min(1, limitError).max(200, limitError).default(25),
  cursor: referenceSchema.optional(),
})

/** `step` and the fields after it are of the step that most needs telling: the first that has not passed. */
export const runSummarySchema = z.object({
  runId: z.string(),
  shortId: z.string(),
  goal: z.string(),
  status: runStatusSchema,
  project: z.string(),
  createdAt: timeSchema,
  endedAt: timeSchema.nullable(),
  step: z.string(),
  lane: laneSchema,
  pool: z.string().nullable(),
  simulated: z.boolean(),
  why: z.string().nullable(),
  until: timeSchema.nullable(),
  failureKind: failureKindSchema.nullable(),
  proof: proofSchema.nullable(),
  attemptCount: z.number(),
})
export type RunSummary = z.infer<typeof runSummarySchema>

export const runsPageSchema = z.object({ runs: z.array(runSummarySchema), nextCursor: z.string().nullable() })

export async function summariseRuns(
  db: Queries,
  query: Pick<Prisma.RunFindManyArgs, 'where' | 'orderBy' | 'take'>,
): Promise<RunSummary[]> {
  const rows = await db.run.findMany({
    ...query,
    include: {
      project: { select: { name: true } },
      nodes: {
        orderBy: { position: 'asc' },
        omit: { prompt: true, candidates: true },
        include: {
          attempts: { orderBy: { number: 'asc' }, select: { pool: { select: { name: true, billing: true } } } },
        },
      },
    },
  })
  return rows.flatMap(({ id, shortId, goal, status, project, createdAt, endedAt, nodes }) => {
    const step = nodes.find((node) => node.status !== 'passed') ?? nodes.at(-1)
    if (!step) return []
    const pool = step.attempts.at(-1)?.pool
    return {
      runId: id,
      shortId,
      goal,
      status,
      project: project.name,
      createdAt: createdAt.toISOString(),
      endedAt: iso(endedAt),
      step: step.id,
      lane: (step.spec as StepSpec).lane,
      pool: pool?.name ?? null,
      simulated: pool?.billing === 'simulated',
      why: step.why,
      until: iso(step.until),
      failureKind: step.status === 'failed' ? (step.failureKind as FailureKind) : null,
      proof: step.proof as Proof | null,
      attemptCount: step.attemptCount,
    }
  })
}

function matching(search: string): Prisma.RunWhereInput[] {
  // Prisma passes LIKE's wildcards through.
  const text = { contains: search.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' } as const
  return [{ shortId: search.toLowerCase() }, { goal: text }, { nodes: { some: { prompt: text } } }]
}

/** Newest first. Ids sort by time, so the last one seen is the cursor. */
export async function listRuns(
  { db }: Engine,
  query: z.infer<typeof runsQuerySchema>,
): Promise<z.infer<typeof runsPageSchema> | Refused> {
  const { search, status, since, limit, cursor } = query
  const project = query.project ? await findProject(db, query.project, { orRemoved: true }) : null
  if (isRefused(project)) return project
  const found = await summariseRuns(db, {
    where: {
      status,
      projectId: project?.id,
      createdAt: since ? { gte: new Date(since) } : undefined,
      id: cursor ? { lt: cursor } : undefined,
      OR: search ? matching(search) : undefined,
    },
    orderBy: { id: 'desc' },
    take: limit + 1,
  })
  const runs = found.slice(0, limit)
  return { runs, nextCursor: found.length > limit ? (runs.at(-1)?.runId ?? null) : null }
}
