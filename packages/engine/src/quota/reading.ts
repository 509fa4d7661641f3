import { z } from 'zod'

export const FIVE_HOUR_MINUTES = 300
export const WEEK_MINUTES = 7 * 24 * 60

/** One window of a meter, as a provider reports it. A window that is not reported is left out. */
export const windowReadingSchema = z.object({
  minutes: z.number().int().positive(),
  usedPct: z.number().nonnegative(),
  resetsAt: z.iso.datetime().nullable(),
  /** Set if the window limits only one model. */
  model: z.string().optional(),
})
export type WindowReading = z.infer<typeof windowReadingSchema>
