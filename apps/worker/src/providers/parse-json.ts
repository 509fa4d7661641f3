import type { z } from 'zod'

/** Null if the text is not JSON of that shape: CLIs mix other lines, and new kinds of event, into their output. */
export function parseJson<Value>(schema: z.ZodType<Value>, text: string): Value | null {
  try {
    return schema.safeParse(JSON.parse(text)).data ?? null
  } catch {
    return null
  }
}
