import type { z } from 'zod'

/** Null if the text is not JSON of that shape: CLIs mix other lines, and new kinds of event, into their output. */
export function parseJson<Value>(schema: z.ZodType<Value>, text: string): Value | null {
  try {
    return schema.safeParse(JSON.parse(text)).data ?? null
  } catch {
    return null
  }
}

/** The last value of that shape in a text that is one JSON document, or has one on each line. */
export function findJson<Value>(schema: z.ZodType<Value>, text: string): Value | null {
  const lines = text.split('\n').filter((line) => line.startsWith('{'))
  for (const candidate of [text, ...lines.reverse()]) {
    const value = parseJson(schema, candidate)
    if (value !== null) return value
  }
  return null
}
