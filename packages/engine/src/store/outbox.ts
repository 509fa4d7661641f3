import type { Command, ReportOf } from '../protocol'
import { addMs } from '../text/duration'
import type { Queries, Tx } from './database'

import { Prisma } from './generated/client'
import { wake } from './wakeups'
import { writeTogether } from './writes'

const RESEND_MS = 5000
export const COMMANDS_A_CLAIM = 50

export type Request = Extract<Command, { requestId: string }>
export type Answer = ReportOf<'inventory-taken' | 'checkout-added' | 'checkout-removed' | 'request-refused'>
type AttemptCommand = Extract<Command, { type: 'start-attempt' | 'cancel-attempt' }>

/** The write that puts a command in the outbox. Wake `commands` with it. */
export function sending(now: Date, workerId: string, message: AttemptCommand): Prisma.Sql {
  const { attemptId, type } = message
  return Prisma.sql`
    INSERT INTO "Command" (id, "workerId", "attemptId", type, message, "sendAt")
    VALUES (${`${type}-${attemptId}`}, ${workerId}, ${attemptId}, ${type}, ${JSON.stringify(message)}::jsonb, ${now}) ON CONFLICT DO NOTHING`
}

/** The write that takes an attempt's start, or all its commands, out of the outbox. */
export function withdrawing(attemptId: string, which: 'start' | 'all'): Prisma.Sql {
  return Prisma.sql`DELETE FROM "Command" WHERE "attemptId" = ${attemptId} AND (type = 'start-attempt' OR ${which === 'all'}::boolean)`
}

export async function sendCancel(tx: Tx, attemptId: string): Promise<void> {
  const { workerId, status } = await tx.db.attempt.findUniqueOrThrow({
    where: { id: attemptId },
    select: { workerId: true, status: true },
  })
  const cancel =
    workerId && status !== 'ended' ? sending(tx.now, workerId, { type: 'cancel-attempt', attemptId }) : null
  await writeTogether(tx.db, withdrawing(attemptId, 'start'), cancel)
  await wake(tx.db, 'commands')
}

export async function sendRequest(
  { db, now }: Tx,
  workerId: string,
  message: Request,
  patienceMs: number,
): Promise<void> {
  const { requestId: id, type } = message
  await db.command.create({ data: { id, workerId, type, message, sendAt: now, expiresAt: addMs(now, patienceMs) } })
  await wake(db, 'commands')
}

export async function recordAnswer(db: Queries, workerId: string, requestId: string, answer: Answer): Promise<void> {
  await db.command.updateMany({ where: { id: requestId, workerId }, data: { answer, sendAt: null } })
  await wake(db, `answer:${requestId}`)
}

export async function findAnswer(db: Queries, requestId: string): Promise<Answer | null> {
  const row = await db.command.findUnique({ where: { id: requestId }, select: { answer: true } })
  return (row?.answer ?? null) as Answer | null
}

export interface DueCommand {
  id: string
  workerId: string
  message: Command
}

/** Takes the commands that are due to reachable workers, and sets when each goes again. */
export function claimDueCommands(db: Queries, unreachableAfterMs: number): Promise<DueCommand[]> {
  return db.$queryRaw<DueCommand[]>`
    UPDATE "Command" SET "sendAt" = now() + ${RESEND_MS} * interval '1 millisecond'
    WHERE id IN (
      SELECT command.id FROM "Command" command JOIN "Worker" worker ON worker.id = command."workerId"
      WHERE command."sendAt" <= now() + interval '1 millisecond'
        AND worker."heardAt" > now() - ${unreachableAfterMs} * interval '1 millisecond'
      ORDER BY command."sendAt" LIMIT ${COMMANDS_A_CLAIM} FOR UPDATE OF command SKIP LOCKED
    )
    RETURNING id, "workerId", message`
}

export async function dropExpiredRequests({ db, now }: Tx): Promise<void> {
  await db.command.deleteMany({ where: { expiresAt: { lt: now } } })
}
