import { z } from 'zod'

const environmentSchema = z
  .object({
    PACELINE_AUTH_SECRET: z.string().min(32),
    PACELINE_PUBLIC_URL: z.url(),
    PACELINE_HOSTNAMES: z.string(),
    PACELINE_TOKEN_FILE: z.string(),
  })
  .transform((env) => ({
    secret: env.PACELINE_AUTH_SECRET,
    publicUrl: env.PACELINE_PUBLIC_URL,
    hostnames: env.PACELINE_HOSTNAMES.split(','),
    tokenFile: env.PACELINE_TOKEN_FILE,
  }))

type AccessSettings = z.output<typeof environmentSchema>

let settings: AccessSettings | undefined

/** Set by `paceline up`. Read on first use, as the build has none of them. */
export function accessSettings(): AccessSettings {
  settings ??= environmentSchema.parse(process.env)
  return settings
}
