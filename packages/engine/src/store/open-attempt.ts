import { randomUUID } from 'node:crypto'
import { attachmentPath, type StartAttempt } from '../protocol'
import type { PickResult } from '../routing/pick'
import type { Settings } from '../settings'
import { composeBrief } from '../workflow/brief'
import type { AttemptFacts } from '../workflow/facts'
import type { StepState } from '../workflow/state'
import { permissionsSchema } from '../workflow/step'
import { advanceRun, type LockedRun } from './advance-run'
import type { Tx } from './database'
import { openLedgerEntry } from './ledger'
import { sendAboutAttempt } from './outbox'
import { wake } from './wakeups'

/** Writes the attempt, its ledger entry and its start command, in the transaction that picked its pool. */
export async function openAttempt(
  tx: Tx,
  run: LockedRun,
  step: StepState,
  { pool, seat, why, candidates }: Extract<PickResult, { outcome: 'picked' }>,
  settings: Settings,
): Promise<void> {
  const { db, now } = tx
  const { workerId, workspace, login } = seat
  const { id: stepId, spec, round } = step
  const runId = run.id
  const attemptId = randomUUID()
  const { attemptsDir } = await db.worker.findUniqueOrThrow({ where: { id: workerId } })
  if (workspace === null || attemptsDir === null) throw new Error('A step was placed on a worker that cannot run it.')
  if (await advanceRun(tx, run, { type: 'place-step', stepId, attemptId, pool: pool.name, why })) return

  const { goal, project, attachments } = await db.run.update({
    where: { id: runId },
    data: { workerId, workspace },
    select: { goal: true, project: { select: { permissions: true } }, attachments: true },
  })
  const { prompt: task, attempts: earlier } = await db.node.findUniqueOrThrow({
    where: { runId_id: { runId, id: stepId } },
    select: {
      prompt: true,
      attempts: { where: { round }, orderBy: { number: 'asc' }, select: { id: true, why: true, facts: true } },
    },
  })
  const last = earlier.at(-1)
  const prompt = composeBrief({
    goal,
    workspace,
    spec,
    prompt: task,
    attachmentPaths: attachments.map(({ name }) => attachmentPath(attemptsDir, attemptId, name)),
    previous: last?.why ? { why: last.why, facts: last.facts as AttemptFacts | null } : null,
  })

  await db.attempt.createMany({
    data: {
      id: attemptId,
      runId,
      stepId,
      round,
      number: step.attemptCount + 1,
      poolId: pool.id,
      workerId,
      workspace,
      status: 'starting',
      prompt,
      routeWhy: why,
      routeCandidates: candidates,
      createdAt: now,
    },
  })
  await openLedgerEntry(tx, attemptId, pool.id, spec)

  const { lane, deliverable, files, evidence, timeoutSec } = spec
  const start: StartAttempt = {
    type: 'start-attempt',
    attemptId,
    stepId,
    provider: pool.provider,
    login,
    workspace,
    prompt,
    attachments: attachments.map(({ name, content }) => ({ name, base64: Buffer.from(content).toString('base64') })),
    step: { lane, deliverable, files, evidence, timeoutSec },
    earlierAttemptIds: earlier.map(({ id }) => id),
    permissions: permissionsSchema.parse(project.permissions),
    allowPaidUse: pool.allowPaidUse,
    stallAfterMs: settings.liveness.stallAfterMs,
  }
  await sendAboutAttempt(tx, workerId, start)
  await wake(db, 'pools')
}
