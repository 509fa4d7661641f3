import { stripVTControlCharacters } from 'node:util'
import type { AgentFailureKind, AgentOutcome } from '@paceline/engine/rules'
import type { AgentEnd } from './provider'
import { readDelayMs, readResetTime } from './reset-time'

const MESSAGE_LENGTH = 2000

/** The first match wins: a usage limit's message also speaks of credits, and a retry's of its last status. */
const signatures: [AgentFailureKind, RegExp][] = [
  ['throttle', /not your usage limit/i],
  ['quota', /usage.limit|(hit|reached) your [\w -]{0,30}limit|(5-hour|session|weekly|monthly) limit/i],
  [
    'billing',
    /quota exceeded|insufficient.quota|credit balance|out of credits|billing details|spend cap|payment required/i,
  ],
  [
    'auth',
    /(status|error):? 401|unauthorized|not logged in|(sign|log) in again|run \/login|token could not be refreshed|(invalid|incorrect) api key/i,
  ],
  ['context', /context.(window|length)|prompt is too long/i],
  ['throttle', /(status|error):? 429|too many requests|rate.limit/i],
  [
    'provider',
    /(status|error):? 5\d\d|high demand|at capacity|overloaded|stream disconnected|connection (failed|error)|routing discovery failed/i,
  ],
  ['model', /model.not.found|\bmodel\b.{0,100}(does not exist|not supported|not found)/i],
]

/** Only for an error event or a failed run's diagnostics. What an agent writes about limits is just text. */
export function kindOfMessage(message: string): AgentFailureKind | null {
  const head = message.slice(0, MESSAGE_LENGTH)
  return signatures.find(([, pattern]) => pattern.test(head))?.[0] ?? null
}

export function failure(
  kind: AgentFailureKind,
  message: string,
  { resetsAt = null, retryAfterMs = null }: { resetsAt?: string | null; retryAfterMs?: number | null } = {},
): AgentOutcome {
  return { type: 'failed', kind, message: message.slice(0, MESSAGE_LENGTH), resetsAt, retryAfterMs }
}

/** Adds the reset or delay that the message names. A reset from a structured field wins over the text. */
export function timedFailure(
  kind: AgentFailureKind,
  message: string,
  now: Date,
  resetsAt: string | null = null,
): AgentOutcome {
  const head = message.slice(0, MESSAGE_LENGTH)
  if (kind === 'quota') return failure(kind, head, { resetsAt: resetsAt ?? readResetTime(head, now) })
  return failure(kind, head, { retryAfterMs: kind === 'throttle' ? readDelayMs(head) : null })
}

/** The end of a process's stderr, which is where a crash names its cause. */
export function lastWords(stderr: string): string {
  return stripVTControlCharacters(stderr).trim().split(/\r?\n/).slice(-12).join('\n').slice(-1000)
}

/** An agent that gave no final event has failed, whatever its exit code. */
export function endedWithoutResult({ exitCode, now }: AgentEnd, cause: string): AgentOutcome {
  const kind = kindOfMessage(cause)
  if (kind) return timedFailure(kind, cause, now)
  const how = exitCode === null ? 'ended' : `exited with code ${exitCode}`
  return failure('process', `The agent ${how} without a final result${cause ? `: ${cause}` : '.'}`)
}
