import { transcriptEntrySchema } from '@paceline/engine/protocol'
import { type AgentOutcome, agentFailureKindSchema, windowReadingSchema } from '@paceline/engine/rules'
import { z } from 'zod'
import { endedWithoutResult, failure, lastWords } from '../outcome'
import { parseJson } from '../parse-json'
import type { AgentResult, StreamParser } from '../provider'

const resetsAt = z.iso.datetime().nullable()

const resultSchema = z.object({
  type: z.literal('result'),
  response: z.string().nullable(),
  failure: z
    .object({ kind: z.string(), message: z.string(), resetsAt, retryAfterMs: z.number().nullable() })
    .nullable(),
  refusedTools: z.array(z.string()),
})
type Result = z.infer<typeof resultSchema>

const eventSchema = z.discriminatedUnion('type', [
  transcriptEntrySchema,
  z.object({ type: z.literal('reading'), windows: z.array(windowReadingSchema) }),
  z.object({ type: z.literal('paid-use'), resetsAt }),
  z.object({ type: z.literal('session'), sessionId: z.string(), model: z.string().nullable() }),
  resultSchema,
])

function outcomeOf({ failure: scripted }: Result): AgentOutcome {
  if (!scripted) return { type: 'ok' }
  const kind = agentFailureKindSchema.safeParse(scripted.kind).data
  if (kind) return failure(kind, scripted.message, scripted)
  const kinds = agentFailureKindSchema.options.join(', ')
  return failure('process', `"${scripted.kind}" is not a kind of failure. Use one of: ${kinds}.`)
}

export function createParser(): StreamParser {
  let lastText = ''
  let result: Result | null = null
  let session: Pick<AgentResult, 'sessionId' | 'model'> = { sessionId: null, model: null }
  return {
    readLine(line) {
      const event = parseJson(eventSchema, line)
      if (!event) return []
      if (event.type === 'session') {
        session = { sessionId: event.sessionId, model: event.model }
        return []
      }
      if (event.type === 'reading') return [{ ...event, takenAt: null }]
      if (event.type === 'text') lastText = event.text
      if (event.type !== 'result') return [event]
      result = event
      return event.failure ? [{ type: 'notice', text: event.failure.message }, { type: 'final' }] : [{ type: 'final' }]
    },
    finish: (end) => ({
      outcome: result ? outcomeOf(result) : endedWithoutResult(end, lastWords(end.stderrTail)),
      response: result?.response ?? lastText,
      ...session,
      usage: null,
      refusedTools: result?.refusedTools ?? [],
    }),
  }
}
