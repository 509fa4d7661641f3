import type { MeterResult } from './provider'
import { readDelayMs } from './reset-time'

/** The CLIs do not pass on a `Retry-After` header, so a delay is known only if the message names one. */
export function meterFailure({ message }: { message: string }): MeterResult {
  const head = message.slice(0, 1000)
  return { type: 'failed', message: head, retryAfterMs: readDelayMs(head) }
}
