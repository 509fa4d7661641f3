import { z } from 'zod'
import { type Candidate, candidateSchema } from '../routing/candidate'
import type { Engine } from '../store/engine'
import { stepFromRow } from '../store/step-rows'
import { runStatusSchema, stepStatusSchema } from '../workflow/state'
import { stepSpecSchema } from '../workflow/step'
import { failureKindSchema, proofSchema } from '../workflow/verdict'
import { attemptView, attemptViewQuery, attemptViewSchema } from './attempt-view'
import { decisionViewSchema, listDecisions } from './decisions'
import { iso, timeSchema } from './fields'
import { noSuchRun, type RunReference, whereRunIs } from './find-run'
import type { Refused } from './refusal'

const stepViewSchema = z.object({
  id: z.string(),
  status: stepStatusSchema,
  /** Why it waits, failed or passed. */
  why: z.string().nullable(),
  failureKind: failureKindSchema.nullable(),
  proof: proofSchema.nullable(),
  /** When its wait should end, or when quota returns if it failed on a limit. */
  until: timeSchema.nullable(),
  ...stepSpecSchema.shape,
  /** Why each pool cannot take it, while it waits for one or if it is unavailable. */
  candidates: z.array(candidateSchema),
  /** Oldest first. */
  attempts: z.array(attemptViewSchema),
})

export const runViewSchema = z.object({
  runId: z.string(),
  shortId: z.string(),
  kind: z.enum(['task', 'workflow']),
  goal: z.string(),
  status: runStatusSchema,
  project: z.string(),
  workspace: z.string().nullable(),
  createdAt: timeSchema,
  endedAt: timeSchema.nullable(),
  /** The cursor from which its events follow on from this view. */
  eventCount: z.number(),
  attachments: z.array(z.object({ name: z.string(), size: z.number() })),
  decisions: z.array(decisionViewSchema),
  steps: z.array(stepViewSchema),
})
export type RunView = z.infer<typeof runViewSchema>

export function readRun({ db: database, settings }: Engine, { run }: RunReference): Promise<RunView | Refused> {
  // One snapshot, so that a run never shows as ended beside an attempt that has not.
  return database.$transaction(
    async (db) => {
      const row = await db.run.findFirst({
        where: whereRunIs(run),
        include: {
          project: { select: { name: true } },
          attachments: { select: { name: true, size: true } },
          nodes: { orderBy: { position: 'asc' }, omit: { prompt: true }, include: { attempts: attemptViewQuery } },
        },
      })
      if (!row) return noSuchRun(run)
      const { id: runId, shortId, kind, goal, status, workspace, eventCount, attachments } = row
      const steps = row.nodes.map(({ attempts: attemptRows, candidates, ...node }) => {
        const attempts = attemptRows.map((attempt) => attemptView(attempt, settings))
        const step = stepFromRow(node)
        const isUnplaced = (step.status === 'waiting' && step.notBefore === null) || step.failureKind === 'unavailable'
        return {
          ...step.spec,
          id: step.id,
          status: step.status,
          why: step.why,
          failureKind: step.status === 'failed' ? step.failureKind : null,
          proof: step.proof,
          until: iso(step.until) ?? (step.status === 'failed' ? (attempts.at(-1)?.resetsAt ?? null) : null),
          candidates: isUnplaced ? ((candidates ?? []) as Candidate[]) : [],
          attempts,
        }
      })
      return {
        runId,
        shortId,
        kind,
        goal,
        status,
        project: row.project.name,
        workspace,
        createdAt: row.createdAt.toISOString(),
        endedAt: iso(row.endedAt),
        eventCount,
        attachments,
        decisions: await listDecisions({ db }, { runId }),
        steps,
      }
    },
    { isolationLevel: 'RepeatableRead', maxWait: 30_000, timeout: 30_000 },
  )
}
