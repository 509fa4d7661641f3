import { z } from 'zod'
import { optionalCount, optionalText, orNull } from '../field-schemas'

const toolFields = { id: z.string(), status: optionalText }

const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({
    ...toolFields,
    type: z.literal('command_execution'),
    command: z.string(),
    aggregated_output: optionalText,
  }),
  z.object({
    ...toolFields,
    type: z.literal('file_change'),
    changes: z.array(z.object({ path: z.string(), kind: optionalText })),
  }),
  z.object({
    ...toolFields,
    type: z.literal('mcp_tool_call'),
    server: z.string(),
    tool: z.string(),
    arguments: z.unknown().optional(),
    result: orNull(z.object({ content: z.array(z.object({ type: z.string(), text: optionalText })) })),
    error: orNull(z.object({ message: z.string() })),
  }),
  z.object({ ...toolFields, type: z.literal('web_search'), query: z.string().catch('') }),
])
export type Item = z.infer<typeof itemSchema>

const tokensSchema = z.object({
  /** Includes the two cache counters. */
  input_tokens: optionalCount,
  cached_input_tokens: optionalCount,
  cache_write_input_tokens: optionalCount,
  output_tokens: optionalCount,
  reasoning_output_tokens: optionalCount,
})
export type Tokens = z.infer<typeof tokensSchema>

/** The lines of `codex exec --json` that Paceline reads. */
export const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.literal(['item.started', 'item.completed']), item: itemSchema }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.completed'), usage: orNull(tokensSchema) }),
  z.object({ type: z.literal('turn.failed'), error: orNull(z.object({ message: z.string() })) }),
])
