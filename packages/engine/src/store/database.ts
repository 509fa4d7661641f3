import { PrismaPg } from '@prisma/adapter-pg'
import pRetry from 'p-retry'
import { type Prisma, PrismaClient } from './generated/client'

import { gatheringWakeups } from './wakeups'

export type Database = PrismaClient
export type Queries = Prisma.TransactionClient

/** A transaction, and the time by Postgres's clock when it began. */
export interface Tx {
  db: Queries
  now: Date
}

const TRANSACTION_TIMEOUT_MS = 60_000

export function openDatabase(connectionString: string): Database {
  const adapter = new PrismaPg({
    connectionString,
    max: 8,
    connectionTimeoutMillis: 30_000,
    // A frozen process loses its locks, and nobody waits on one for ever.
    idle_in_transaction_session_timeout: 15_000,
    lock_timeout: 20_000,
    options: '-c TimeZone=UTC',
  })
  return new PrismaClient({ adapter })
}

export async function databaseNow(db: Queries): Promise<Date> {
  const [{ now }] = await db.$queryRaw<[{ now: Date }]>`SELECT clock_timestamp()::timestamptz(3) AS now`
  return now
}

/** Prisma words a deadlock in one way for its own queries, and passes on Postgres's code for raw ones. */
function isDeadlock(error: Error): boolean {
  return (
    ('code' in error && error.code === 'P2034') ||
    /40P01|deadlock detected|TransactionWriteConflict/.test(error.message)
  )
}

/** `work` may run again after a deadlock, so it must touch nothing but the database. `begin` gives its time. */
export function transact<Result>(
  database: Database,
  work: (tx: Tx) => Promise<Result>,
  begin: (db: Queries) => Promise<Date> = databaseNow,
): Promise<Result> {
  const limits = { maxWait: TRANSACTION_TIMEOUT_MS, timeout: TRANSACTION_TIMEOUT_MS }
  return pRetry(
    () => database.$transaction((db) => gatheringWakeups(db, async () => work({ db, now: await begin(db) })), limits),
    {
      retries: 4,
      minTimeout: 20,
      randomize: true,
      shouldRetry: ({ error }) => isDeadlock(error),
    },
  )
}
