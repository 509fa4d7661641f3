import { windowReadingSchema } from '@paceline/engine/rules'
import { z } from 'zod'

const pointsPerMinute = z.number().nonnegative()

const poolSchema = z.strictObject({
  name: z.string().regex(/^[a-z0-9][a-z0-9._-]{0,58}$/, 'Use lower-case letters, digits, ".", "_" and "-".'),
  windows: z
    .array(
      windowReadingSchema.extend({
        resetsAt: z.iso.datetime({ offset: true }).nullable().default(null),
        pointsPerMinute: pointsPerMinute.optional(),
      }),
    )
    .default([]),
  pointsPerMinute: pointsPerMinute.default(0),
  models: z.array(z.string()).default([]),
})
export type EchoPool = z.infer<typeof poolSchema>

const settingsSchema = z.strictObject({ pools: z.array(poolSchema).default([]) })

export type EchoSettings = { type: 'valid'; pools: EchoPool[] } | { type: 'invalid'; problem: string }

export function readSettings(settings: unknown): EchoSettings {
  const { data, error } = settingsSchema.safeParse(settings ?? {})
  if (data) return { type: 'valid', pools: data.pools }
  return { type: 'invalid', problem: `Correct providers.echo in the worker's settings:\n${z.prettifyError(error)}` }
}

export function poolName(loginName: string): string {
  return loginName.replace(/^echo:/, '')
}
