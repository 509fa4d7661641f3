import { stripVTControlCharacters } from 'node:util'
import type { AgentFailureKind, AgentOutcome } from '@paceline/engine/rules'

const MESSAGE_LENGTH = 2000

export function failure(
  kind: AgentFailureKind,
  message: string,
  { resetsAt = null, retryAfterMs = null }: { resetsAt?: string | null; retryAfterMs?: number | null } = {},
): AgentOutcome {
  return { type: 'failed', kind, message: message.slice(0, MESSAGE_LENGTH), resetsAt, retryAfterMs }
}

/** The end of a process's stderr, which is where a crash names its cause. */
export function lastWords(stderr: string): string {
  return stripVTControlCharacters(stderr).trim().split(/\r?\n/).slice(-5).join('\n').slice(-1000)
}

/** An agent that gave no final event has failed, whatever its exit code. */
export function endedWithoutResult(exitCode: number | null, cause: string): AgentOutcome {
  const how = exitCode === null ? 'ended' : `exited with code ${exitCode}`
  return failure('process', `The agent ${how} without a final result${cause ? `: ${cause}` : '.'}`)
}
