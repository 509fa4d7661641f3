import { randomUUID } from 'node:crypto'
import { hostname } from 'node:os'
import { transact } from '../store/database'
import type { Engine } from '../store/engine'
import { lock } from '../store/locks'

/** The first start creates the owner and this machine's worker. Later ones find them. */
export function ensureLocalSetup({ db }: Engine): Promise<{ ownerId: string; workerId: string }> {
  return transact(db, async (tx) => {
    await lock(tx, 'set-up')
    const owner =
      (await tx.db.user.findFirst({ orderBy: { createdAt: 'asc' } })) ??
      // Sign-in links are keyed by an address, but none is ever mailed.
      (await tx.db.user.create({
        data: { id: randomUUID(), name: 'Owner', email: 'owner@paceline.invalid', emailVerified: true },
      }))
    const worker =
      (await tx.db.worker.findFirst({ where: { ownerId: owner.id }, orderBy: { id: 'asc' } })) ??
      (await tx.db.worker.create({ data: { ownerId: owner.id, name: hostname() } }))
    return { ownerId: owner.id, workerId: worker.id }
  })
}

/** A worker is ready once it has said which CLIs it has. */
export async function workerReportedSince({ db }: Engine, workerId: string, since: Date): Promise<boolean> {
  return (await db.worker.count({ where: { id: workerId, inventoryAt: { gte: since } } })) > 0
}
