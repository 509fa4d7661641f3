import { z } from 'zod'
import { epochSecondsTime, isoTime, optionalCount, optionalText, orNull } from '../field-schemas'

/** In the stream, `utilization` is a fraction. */
const usedPctSchema = z
  .number()
  .nonnegative()
  .transform((fraction) => Math.round(fraction * 10_000) / 100)

const windowSchema = z
  .object({ utilization: usedPctSchema, resetsAt: epochSecondsTime })
  .transform(({ utilization, resetsAt }) => ({ usedPct: utilization, resetsAt }))

const rateLimitSchema = z.object({
  status: optionalText,
  rateLimitType: optionalText,
  resetsAt: epochSecondsTime,
  utilization: orNull(usedPctSchema),
  isUsingOverage: z.boolean().catch(false),
  unifiedWindows: z.record(z.string(), orNull(windowSchema)).catch({}),
})
export type RateLimit = z.infer<typeof rateLimitSchema>

/** Text, or a list of blocks in which those that are not text are named by their type. */
const toolOutputSchema = z
  .union([
    z.string(),
    z
      .array(z.object({ type: z.string(), text: optionalText }))
      .transform((blocks) => blocks.map(({ type, text }) => text ?? `[${type}]`).join('\n')),
  ])
  .catch('')

const blockSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: toolOutputSchema,
    is_error: z.boolean().catch(false),
  }),
])
export type Block = z.infer<typeof blockSchema>

const messageSchema = z.object({
  model: optionalText,
  content: z
    .array(orNull(blockSchema))
    .transform((blocks) => blocks.filter((block) => block !== null))
    .catch([]),
})

const assistantSchema = z.object({
  type: z.literal('assistant'),
  message: messageSchema,
  /** Set if a subagent is speaking. */
  parent_tool_use_id: optionalText,
  /** Set if the message is the CLI's report of an API error, and not the model's words. */
  error: optionalText,
  api_error: optionalText,
  api_error_params: orNull(z.object({ rate_limit_info: orNull(rateLimitSchema) })),
})
export type AssistantEvent = z.infer<typeof assistantSchema>

const systemSchema = z.object({
  type: z.literal('system'),
  subtype: z.string(),
  session_id: optionalText,
  model: optionalText,
  fallback_model: optionalText,
  tool_name: optionalText,
  attempt: optionalCount,
  error: optionalText,
})
export type SystemEvent = z.infer<typeof systemSchema>

const resultSchema = z.object({
  type: z.literal('result'),
  subtype: optionalText,
  is_error: z.boolean().catch(false),
  result: optionalText,
  errors: z.array(z.string()).catch([]),
  session_id: optionalText,
  api_error: optionalText,
  api_error_status: optionalCount,
  terminal_reason: optionalText,
  permission_denials: z.array(z.object({ tool_name: z.string() })).catch([]),
  total_cost_usd: optionalCount,
  usage: orNull(
    z.object({
      input_tokens: optionalCount,
      cache_read_input_tokens: optionalCount,
      cache_creation_input_tokens: optionalCount,
      output_tokens: optionalCount,
      output_tokens_details: orNull(z.object({ thinking_tokens: optionalCount })),
    }),
  ),
})
export type ResultEvent = z.infer<typeof resultSchema>

/** The lines of `claude -p --output-format stream-json` that Paceline reads. */
export const eventSchema = z.discriminatedUnion('type', [
  systemSchema,
  assistantSchema,
  z.object({ type: z.literal('user'), message: messageSchema }),
  z.object({ type: z.literal('rate_limit_event'), rate_limit_info: rateLimitSchema, written_at: isoTime }),
  resultSchema,
])
