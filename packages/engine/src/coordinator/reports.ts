import type { Command, OutputChunk, Report } from '../protocol'
import { transact } from '../store/database'
import type { Engine } from '../store/engine'
import { recordAnswer } from '../store/outbox'
import { storeOutput } from '../store/output'
import { wake } from '../store/wakeups'
import { addMs } from '../text/duration'
import { isReachable } from '../workflow/liveness'
import { recordEnd, recordProgress } from './attempt-reports'
import { recordHeartbeat } from './heartbeat'
import { recordInventory } from './inventory'
import { recordMeterFailure, recordReading } from './meters'

/** Gives the time at which the worker sent its report, by Postgres's clock. */
async function hearFrom({ db, settings }: Engine, workerId: string, queuedMs: number): Promise<Date> {
  const [heard] = await db.$queryRaw<{ now: Date; heardAt: Date | null }[]>`
    UPDATE "Worker" worker SET "heardAt" = GREATEST(worker."heardAt", now() - ${queuedMs} * interval '1 millisecond')
    FROM "Worker" before WHERE worker.id = ${workerId} AND before.id = worker.id
    RETURNING now()::timestamptz(3) AS now, before."heardAt"`
  if (!heard) throw new Error(`There is no worker ${workerId}.`)
  const { now, heardAt } = heard
  if (!isReachable(heardAt, now, settings.liveness)) await wake(db, 'pools', 'placement', 'commands', 'meters')
  return addMs(now, -queuedMs)
}

/** `workerId` is that of the queue which the report came by. Gives the commands to send back. */
export async function receiveReport(
  engine: Engine,
  workerId: string,
  report: Report,
  queuedMs: number,
): Promise<Command[]> {
  const { db, settings } = engine
  // These two come with every step, and leave it to the heartbeats to show that their worker is there.
  if (report.type === 'attempt-progressed') {
    const reply = await transact(db, (tx) => recordProgress(tx, workerId, report.progress, addMs(tx.now, -queuedMs)))
    return reply ? [reply] : []
  }
  if (report.type === 'attempt-ended') {
    return [
      await transact(db, (tx) => recordEnd(tx, workerId, report, addMs(tx.now, -queuedMs - report.ageMs), settings)),
    ]
  }

  const sentAt = await hearFrom(engine, workerId, queuedMs)
  switch (report.type) {
    case 'heartbeat':
      return recordHeartbeat(engine, workerId, report, sentAt)
    case 'inventory-taken':
      await transact(db, (tx) => recordInventory(tx, workerId, report, sentAt))
      return []
    case 'reading':
      await transact(db, (tx) => recordReading(tx, workerId, report, addMs(sentAt, -report.ageMs), settings))
      return []
    case 'meter-failed':
      await transact(db, (tx) => recordMeterFailure(tx, workerId, report, settings))
      return []
    case 'checkout-added':
    case 'checkout-removed':
    case 'request-refused':
      await recordAnswer(db, workerId, report.requestId, report)
      return []
  }
}

export async function receiveOutput({ db }: Engine, workerId: string, chunk: OutputChunk): Promise<Command[]> {
  const { attemptId } = chunk
  const offset = await transact(db, (tx) => storeOutput(tx, workerId, chunk))
  return [offset === null ? { type: 'forget-attempt', attemptId } : { type: 'confirm-output', attemptId, offset }]
}
