import { createHash } from 'node:crypto'

/** Tells accounts apart without their ids leaving the machine. */
export function hashAccount(provider: string, accountId: string): string {
  return createHash('sha256').update(`${provider}\n${accountId}`).digest('hex').slice(0, 32)
}
