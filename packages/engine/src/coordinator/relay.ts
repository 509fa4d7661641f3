import { databaseNow } from '../store/database'
import type { Engine } from '../store/engine'
import { COMMANDS_A_CLAIM, claimDueCommands } from '../store/outbox'
import type { Links } from './links'

export const STAY_AWAKE_RENEWAL_MS = 20_000
const STAY_AWAKE_LEASE_MS = 3 * STAY_AWAKE_RENEWAL_MS

export async function relayCommands({ db, settings }: Engine, links: Links): Promise<void> {
  while (links.isConnected) {
    const due = await claimDueCommands(db, settings.liveness.unreachableAfterMs)

    for (const { id, workerId, message } of due) await links.send(workerId, message, id)
    if (due.length < COMMANDS_A_CLAIM) return
  }
}

/** A machine that slept through a reset would start its waiting steps only in the morning. */
export async function keepWaitingWorkersAwake({ db }: Engine, links: Links): Promise<void> {
  const waitsForReset = { nodes: { some: { readySince: { not: null }, until: { gt: await databaseNow(db) } } } }
  const checkouts = await db.checkout.findMany({
    where: { project: { runs: { some: { status: { in: ['waiting', 'running'] }, ...waitsForReset } } } },
    distinct: 'workerId',
    select: { workerId: true },
  })
  for (const { workerId } of checkouts)
    await links.send(workerId, { type: 'stay-awake', leaseMs: STAY_AWAKE_LEASE_MS }, 'stay-awake')
}
