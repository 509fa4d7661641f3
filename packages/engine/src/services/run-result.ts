import { z } from 'zod'
import { candidateSchema } from '../routing/candidate'
import type { Engine } from '../store/engine'
import { changesSchema, checkResultSchema, usageSchema } from '../workflow/facts'
import { runStatusSchema } from '../workflow/state'
import { failureKindSchema, proofSchema } from '../workflow/verdict'
import { timeSchema } from './fields'
import type { RunReference } from './find-run'
import { readRun } from './read-run'
import { isRefused, type Refused } from './refusal'

export const runResultSchema = z.object({
  ok: z.boolean(),
  status: runStatusSchema,
  /** The verdict, or why there is none yet. */
  why: z.string(),
  runId: z.string(),
  shortId: z.string(),
  failureKind: failureKindSchema.nullable(),
  /** When quota returns, or when a wait should end. */
  retryAfter: timeSchema.nullable(),
  pick: z
    .object({
      pool: z.string(),
      model: z.string().nullable(),
      command: z.array(z.string()),
      why: z.string(),
      simulated: z.boolean(),
    })
    .nullable(),
  /** The picked pool's figures when it was picked. */
  forecast: candidateSchema
    .pick({ projectedFiveHourPct: true, forecastFiveHourPct: true, projectedWeeklyPct: true, forecastPacingPct: true })
    .nullable(),
  candidates: z.array(candidateSchema),
  /** The reasoning level that was sent. Null means that the CLI used its own default. */
  reasoning: z.string().nullable(),
  output: z.string().nullable(),
  /** It passed although its CLI exited with a code other than 0. */
  contentUsableDespiteExit: z.boolean(),
  /** The step's checked structured answer. Null for a step that asks for none. */
  answer: z.unknown(),
  proof: proofSchema.nullable(),
  usage: usageSchema.nullable(),
  changes: changesSchema.nullable(),
  checks: z.array(checkResultSchema),
  notDone: z.array(z.string()),
  attemptCount: z.number(),
})
export type RunResult = z.infer<typeof runResultSchema>

/** A run in brief, told by the step that decided it and that step's last attempt. */
export async function readResult(engine: Engine, reference: RunReference): Promise<RunResult | Refused> {
  const run = await readRun(engine, reference)
  if (isRefused(run)) return run
  const { runId, shortId, status, steps } = run
  const step = steps.find((one) => one.status !== 'passed') ?? steps.at(-1)
  if (!step) throw new Error(`Run ${runId} has no step.`)
  const attempt = step.attempts.at(-1)
  const picked = attempt?.routeCandidates.find((candidate) => candidate.picked)
  const ok = status === 'completed'
  return runResultSchema.parse({
    ok,
    status,
    why: step.why ?? `The run is ${status}.`,
    runId,
    shortId,
    failureKind: step.failureKind,
    retryAfter: step.until,
    pick: attempt?.pool ? { ...attempt, command: attempt.argv, why: attempt.routeWhy } : null,
    forecast: picked ?? null,
    candidates: step.candidates.length > 0 ? step.candidates : (attempt?.routeCandidates ?? []),
    reasoning: null,
    output: attempt?.output ?? null,
    contentUsableDespiteExit: ok && !!attempt?.exitCode,
    answer: null,
    proof: step.proof,
    usage: attempt?.usage ?? null,
    changes: attempt?.changes ?? null,
    checks: attempt?.checks ?? [],
    notDone: attempt?.notDone ?? [],
    attemptCount: step.attempts.length,
  })
}
