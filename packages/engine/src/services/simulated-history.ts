import type { SimulatedHistory } from '../quota/simulated-history'
import { transact } from '../store/database'
import type { Engine } from '../store/engine'
import { lock } from '../store/locks'
import { wake } from '../store/wakeups'
import { addMs, MINUTE_MS } from '../text/duration'

/** Gives a simulated pool a past. It does nothing to a pool that has one, and never touches a real pool. */
export async function recordSimulatedHistory(
  { db: database }: Engine,
  { pool, readings, attempts }: SimulatedHistory,
): Promise<void> {
  await transact(database, async (tx) => {
    const { db } = tx
    await lock(tx, 'pools')
    const { id: poolId } = await db.pool.findFirstOrThrow({ where: { name: pool, billing: 'simulated' } })
    if (await db.reading.findFirst({ where: { poolId, source: 'simulated' } })) return
    await db.reading.createMany({
      data: readings.map((reading) => ({ ...reading, poolId, model: '', source: 'simulated' })),
    })
    await db.ledgerEntry.createMany({
      data: attempts.map((attempt) => ({
        ...attempt,
        poolId,
        endedAt: addMs(attempt.startedAt, attempt.activeMinutes * MINUTE_MS),
      })),
    })
    await wake(db, 'pools')
  })
}
