import { Graph } from '../workflow/graph'
import type { StepState } from '../workflow/state'
import { type LockedRun, loadLockedRun } from './advance-run'
import type { Tx } from './database'
import { type Attempt, Prisma } from './generated/client'

/** The columns of an attempt that can be large. */
const bulkyAttemptColumns = { prompt: true, reply: true, routeCandidates: true, facts: true } as const

export interface LockedAttempt {
  attempt: Omit<Attempt, keyof typeof bulkyAttemptColumns> & { pool: { provider: string } | null }
  run: LockedRun
  graph: Graph
  step: StepState
  workerId: string
}

/** An attempt changes only under its run's lock. Null if this worker has no such attempt. */
export async function loadLockedAttempt(tx: Tx, workerId: string, id: string): Promise<LockedAttempt | null> {
  const run = await loadLockedRun(
    tx,
    Prisma.sql`(SELECT "runId" FROM "Attempt" WHERE id = ${id} AND "workerId" = ${workerId})`,
  )
  if (!run) return null
  const attempt = await tx.db.attempt.findUniqueOrThrow({
    where: { id },
    omit: bulkyAttemptColumns,
    include: { pool: { select: { provider: true } } },
  })
  const graph = new Graph(run.state.nodes)
  return { attempt, run, graph, step: graph.step(attempt.stepId), workerId }
}
