import type { Settings } from '../settings'
import { advanceRun } from '../store/advance-run'
import { closeAttempt } from '../store/close-attempt'
import { databaseNow, type Tx, transact } from '../store/database'
import { openDecision } from '../store/decisions'
import type { Engine } from '../store/engine'
import { type LockedAttempt, loadLockedAttempt } from '../store/locked-attempt'
import { lastOutputText } from '../store/output'
import { wake } from '../store/wakeups'
import { addMs, formatDuration } from '../text/duration'
import { isReachable } from '../workflow/liveness'
import { laneWrites } from '../workflow/step'
import { failure, quotingLog } from '../workflow/verdict'

async function markUnreachable(tx: Tx, { attempt: { id: attemptId }, run, step }: LockedAttempt): Promise<void> {
  await tx.db.attempt.updateMany({ where: { id: attemptId }, data: { status: 'unreachable', unreachableAt: tx.now } })
  await advanceRun(tx, run, { type: 'note-attempt', stepId: step.id, attemptId, news: 'attempt-unreachable' })
  await wake(tx.db, 'pools')
}

async function markLost(tx: Tx, locked: LockedAttempt, workerName: string, settings: Settings): Promise<void> {
  const { attempt, run, step } = locked
  const silence = `Worker ${workerName} has been silent for over ${formatDuration(settings.liveness.lostAfterMs)}`
  const why = quotingLog(
    `${silence}. If it comes back with a result, that still counts.`,
    await lastOutputText(tx.db, attempt.id),
  )
  await closeAttempt(tx, locked, { verdict: failure('lost', why), at: tx.now, report: null }, settings)
  if (!laneWrites(step.spec.lane)) return
  await openDecision(
    tx,
    run.ownerId,
    { kind: 'attempt-lost', runId: run.id, nodeId: step.id, attemptId: attempt.id },
    `${silence}, and its agent may still be editing ${attempt.workspace}. Nothing else runs there until the worker is back, or you confirm that the agent has stopped.`,
  )
}

/**
 * Silence is not death: running, then unreachable, then lost. `listenedMs` is how long this coordinator has been
 * able to hear without a break, and no silence counts for longer than that.
 */
export async function judgeSilence({ db, settings }: Engine, listenedMs: number): Promise<void> {
  const { unreachableAfterMs, lostAfterMs } = settings.liveness
  if (listenedMs < unreachableAfterMs) return
  const now = await databaseNow(db)
  const mayBeLost = listenedMs >= unreachableAfterMs + lostAfterMs
  const silent = await db.attempt.findMany({
    where: {
      worker: { heardAt: { lte: addMs(now, -unreachableAfterMs) } },
      OR: [
        { status: { in: ['starting', 'running'] } },
        ...(mayBeLost ? [{ status: 'unreachable' as const, unreachableAt: { lte: addMs(now, -lostAfterMs) } }] : []),
      ],
    },
    select: { id: true, status: true, workerId: true },
  })
  for (const { id, status, workerId } of silent) {
    await transact(db, async (tx) => {
      const locked = workerId && (await loadLockedAttempt(tx, workerId, id))
      if (!locked || locked.attempt.status !== status) return
      const worker = await tx.db.worker.findUniqueOrThrow({ where: { id: locked.workerId } })
      if (isReachable(worker.heardAt, tx.now, settings.liveness)) return
      await (status === 'unreachable' ? markLost(tx, locked, worker.name, settings) : markUnreachable(tx, locked))
    })
  }
}
