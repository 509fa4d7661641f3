import type { AttemptProgress, Command, ReportOf } from '../protocol'
import type { Settings } from '../settings'
import { advanceRun } from '../store/advance-run'
import { closeAttempt } from '../store/close-attempt'
import type { Tx } from '../store/database'
import { closeDecisions } from '../store/decisions'
import { Prisma } from '../store/generated/client'
import { reopenLedgerEntry } from '../store/ledger'
import { type LockedAttempt, loadLockedAttempt } from '../store/locked-attempt'
import { sendCancel, withdrawing } from '../store/outbox'
import { wake } from '../store/wakeups'
import { updating, writeTogether } from '../store/writes'
import { addMs } from '../text/duration'
import type { AttemptFacts } from '../workflow/facts'
import { awaitsAttempt, judgeAttempt } from '../workflow/results'
import { laneWrites, type StepSpec } from '../workflow/step'

/** Gives the command to send back once the transaction has committed, if there is one. */
export async function recordProgress(
  tx: Tx,
  workerId: string,
  progress: AttemptProgress,
  sentAt: Date,
): Promise<Command | null> {
  const { db } = tx
  const { attemptId, ...figures } = progress
  const locked = await loadLockedAttempt(tx, workerId, attemptId)
  if (!locked) return { type: 'forget-attempt', attemptId }
  const { attempt, run, step } = locked

  if (attempt.status === 'ended') {
    if (progress.phase === 'ended') return { type: 'confirm-end', attemptId }
    // Either this report is late, or the server gave up on an agent that still runs. A cancel is right for both.
    return { type: 'cancel-attempt', attemptId }
  }
  if (attempt.status === 'lost') {
    // A writer whose scope a person has released must not come back beside whoever has it now.
    const isEvicted = laneWrites(step.spec.lane) && !attempt.holdsScope && progress.phase !== 'ended'
    if (isEvicted || !awaitsAttempt(step, attemptId)) {
      await sendCancel(tx, attemptId)
      return null
    }
    await db.attempt.updateMany({
      where: { id: attemptId },
      data: { endedAt: null, outcome: null, why: null, followUp: null, outputEnd: null, holdsScope: true },
    })
    await reopenLedgerEntry(db, attemptId)
    await closeDecisions(tx, [{ kind: 'attempt-lost', runId: run.id, nodeId: step.id, attemptId }])
  }

  const startedAt = attempt.startedAt ?? addMs(sentAt, -progress.activeMs)
  const running = { ...figures, status: 'running', startedAt, unreachableAt: null }
  await writeTogether(
    db,
    updating('Attempt', [running], Prisma.sql`kept.id = ${attemptId}`),
    withdrawing(attemptId, 'start'),
  )
  if (attempt.status !== 'running') {
    const news = attempt.startedAt ? 'attempt-reachable' : 'attempt-started'

    await advanceRun(tx, run, { type: 'note-attempt', stepId: step.id, attemptId, news })
  }
  await wake(db, `run:${run.id}`)
  return null
}

/** The worker sees every change in a shared checkout, those of writers that ran beside this one too. */
async function withoutOthersWork(
  { db }: Tx,
  { attempt, step, workerId }: LockedAttempt,
  facts: AttemptFacts,
): Promise<AttemptFacts> {
  const { changes } = facts
  const own = step.spec.files
  if (own.length === 0 || !changes?.files.some((file) => !own.includes(file))) return facts
  const beside = await db.attempt.findMany({
    where: { workerId, workspace: attempt.workspace, OR: [{ endedAt: null }, { endedAt: { gt: attempt.createdAt } }] },
    select: { step: { select: { spec: true } } },
  })
  const theirs = new Set(beside.flatMap((other) => (other.step.spec as StepSpec).files))
  const files = changes.files.filter((file) => own.includes(file) || !theirs.has(file))
  return {
    ...facts,
    changes: { ...changes, files, fileCount: changes.fileCount - (changes.files.length - files.length) },
  }
}

/** A result that comes again changes nothing, and is confirmed again. */
export async function recordEnd(
  tx: Tx,
  workerId: string,
  report: ReportOf<'attempt-ended'>,
  at: Date,
  settings: Settings,
): Promise<Command> {
  const { attemptId, argv } = report
  const locked = await loadLockedAttempt(tx, workerId, attemptId)
  if (!locked) return { type: 'forget-attempt', attemptId }
  if (locked.attempt.status !== 'ended') {
    const facts = await withoutOthersWork(tx, locked, report.facts)
    await closeAttempt(
      tx,
      locked,
      { verdict: judgeAttempt(locked.graph, locked.step, facts), at, report: { facts, argv } },
      settings,
    )
  }
  return { type: 'confirm-end', attemptId }
}
