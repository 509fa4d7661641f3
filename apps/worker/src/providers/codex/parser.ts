import type { AgentOutcome, Usage } from '@paceline/engine/rules'
import { endedWithoutResult, kindOfMessage, lastWords, timedFailure } from '../outcome'
import { parseJson } from '../parse-json'
import type { AgentEnd, AgentResult, StreamEvent, StreamParser } from '../provider'
import { RefusedTools } from '../refused-tools'
import { eventSchema, type Item, type Tokens } from './events'
import { describeToolUse, refusalsInLog } from './tool-use'

/** Codex logs errors on good runs too, so a line of its log says nothing of why a run ended. */
const LOG_LINE = /^\S*\d{4}-\d\d-\d\dT\S+ +\S*(ERROR|WARN|INFO)\b.*$/gm
const MOST_OPEN_CALLS = 1000

function usageOf(tokens: Tokens): Usage {
  const cached = (tokens.cached_input_tokens ?? 0) + (tokens.cache_write_input_tokens ?? 0)
  return {
    inputTokens: tokens.input_tokens && Math.max(0, tokens.input_tokens - cached),
    cacheReadTokens: tokens.cached_input_tokens,
    cacheWriteTokens: tokens.cache_write_input_tokens,
    outputTokens: tokens.output_tokens,
    reasoningTokens: tokens.reasoning_output_tokens,
    costUsd: null,
  }
}

export class CodexParser implements StreamParser {
  private threadId: string | null = null
  private lastText = ''
  /** The latest event, if it was an error that Codex did not go on to retry. */
  private fatalError: string | null = null
  private turn: { type: 'completed'; usage: Usage | null } | { type: 'failed'; message: string } | null = null
  private readonly openCalls = new Set<string>()
  private readonly refusedTools = new RefusedTools()

  readLine(line: string): StreamEvent[] {
    const event = parseJson(eventSchema, line)
    switch (event?.type) {
      case 'thread.started':
        this.threadId = event.thread_id
        return []
      case 'item.started':
      case 'item.completed':
        this.fatalError = null
        return this.readItem(event.item, event.type === 'item.completed')
      case 'error':
        this.fatalError = event.message.startsWith('Reconnecting') ? null : event.message
        return [{ type: 'notice', text: event.message }]
      case 'turn.completed':
        this.turn = { type: 'completed', usage: event.usage && usageOf(event.usage) }
        return [{ type: 'final' }]
      case 'turn.failed':
        this.turn = { type: 'failed', message: event.error?.message ?? this.fatalError ?? 'Codex gave no cause.' }
        return [{ type: 'final' }]
      default:
        return []
    }
  }

  finish(end: AgentEnd): AgentResult {
    for (const tool of refusalsInLog(end.stderrTail)) this.refusedTools.add(tool)
    return {
      outcome: this.outcome(end),
      response: this.lastText,
      sessionId: this.threadId,
      model: null,
      usage: this.turn?.type === 'completed' ? this.turn.usage : null,
      refusedTools: this.refusedTools.list(),
    }
  }

  private outcome(end: AgentEnd): AgentOutcome {
    const { turn } = this
    if (!turn) return endedWithoutResult(end, this.fatalError ?? lastWords(end.stderrTail.replace(LOG_LINE, '')))
    if (turn.type === 'completed') return { type: 'ok' }
    return timedFailure(kindOfMessage(turn.message) ?? 'provider', turn.message, end.now)
  }

  private readItem(item: Item, completed: boolean): StreamEvent[] {
    if (item.type === 'error') return completed ? [{ type: 'notice', text: item.message }] : []
    if (item.type === 'agent_message') {
      if (!completed) return []
      this.lastText = item.text
      return [{ type: 'text', text: item.text }]
    }
    const { tool, input, output, refused } = describeToolUse(item)
    const call: StreamEvent = { type: 'tool-call', callId: item.id, tool, input }
    if (!completed) {
      if (this.openCalls.size < MOST_OPEN_CALLS) this.openCalls.add(item.id)
      return [call]
    }
    if (refused) this.refusedTools.add(tool)
    const result: StreamEvent = {
      type: 'tool-result',
      callId: item.id,
      output,
      failed: refused || item.status === 'failed',
    }
    return this.openCalls.delete(item.id) ? [result] : [call, result]
  }
}
