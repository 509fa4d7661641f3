import { z } from 'zod'

/** For a field that a CLI may leave out or change: a bad one is null, and does not cost the whole event. */
export function orNull<Value>(schema: z.ZodType<Value>): z.ZodType<Value | null> {
  return schema.nullable().catch(null)
}

export const optionalText = orNull(z.string())
export const optionalCount = orNull(z.number().nonnegative())

/** Seconds since 1970, as an ISO time. Zero, or a value too large to be seconds, is no time. */
export const epochSecondsTime = orNull(
  z
    .number()
    .positive()
    .max(1e11)
    .transform((seconds) => new Date(seconds * 1000).toISOString()),
)

export const isoTime = orNull(z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString()))
