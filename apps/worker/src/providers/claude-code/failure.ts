import type { AgentFailureKind, AgentOutcome } from '@paceline/engine/rules'
import { kindOfMessage, timedFailure } from '../outcome'
import type { AssistantEvent, RateLimit, ResultEvent } from './events'

const kindsByError = new Map<string | number | null | undefined, AgentFailureKind>([
  ['authentication_failed', 'auth'],
  ['billing_error', 'billing'],
  ['model_not_found', 'model'],
  ['rate_limit', 'throttle'],
  ['server_error', 'provider'],
  [401, 'auth'],
  [402, 'billing'],
  [404, 'model'],
  [429, 'throttle'],
])

/** The events that explain a failed result. */
export interface Diagnostics {
  result: ResultEvent
  apiError: AssistantEvent | null
  rateLimit: RateLimit | null
}

/** A passing 429 is also `rejected`, but names neither a window nor a reset. */
function exhaustedWindow({ apiError, rateLimit }: Diagnostics): RateLimit | null {
  const limits = [apiError?.api_error_params?.rate_limit_info, rateLimit]
  const isExhausted = (limit?: RateLimit | null): boolean =>
    limit?.status === 'rejected' && Boolean(limit.rateLimitType ?? limit.resetsAt)
  return limits.find(isExhausted) ?? null
}

function kindOf(diagnostics: Diagnostics, message: string): AgentFailureKind {
  const { result, apiError } = diagnostics
  if (result.terminal_reason?.startsWith('aborted')) return 'interrupted'
  if (result.terminal_reason === 'prompt_too_long') return 'context'
  if ((result.api_error ?? apiError?.api_error) === 'usage_limit_reached') return 'quota'
  const named = kindsByError.get(apiError?.error) ?? kindsByError.get(result.api_error_status)
  if (named && named !== 'throttle') return named
  const fromText = kindOfMessage(message)
  if (named) return exhaustedWindow(diagnostics) || fromText === 'quota' ? 'quota' : 'throttle'
  return fromText ?? (apiError || result.api_error_status ? 'provider' : 'process')
}

export function failedOutcome(diagnostics: Diagnostics, now: Date): AgentOutcome {
  const { result } = diagnostics
  const message = result.result || result.errors.join('\n') || `Claude Code ended with ${result.subtype ?? 'an error'}.`
  const kind = kindOf(diagnostics, message)
  if (kind === 'interrupted') return timedFailure(kind, 'Claude Code was interrupted.', now)
  return timedFailure(kind, message, now, exhaustedWindow(diagnostics)?.resetsAt)
}
