import type { WindowReading } from '@paceline/engine/rules'
import { z } from 'zod'
import { environmentFor } from '../agent-cli'
import { epochSecondsTime, optionalText, orNull } from '../field-schemas'
import { meterFailure } from '../meter-failure'
import { findJson } from '../parse-json'
import type { Meter, MeterResult } from '../provider'
import { askAppServer, errorReplySchema } from './app-server'
import { cli } from './cli'

const windowSchema = z
  .object({ windowDurationMins: z.int().positive(), usedPercent: z.number().nonnegative(), resetsAt: epochSecondsTime })
  .transform(({ windowDurationMins, usedPercent, resetsAt }) => ({
    minutes: windowDurationMins,
    usedPct: usedPercent,
    resetsAt,
  }))

/** `primary` and `secondary` are only positions: either may be of any length, or null. */
const limitSchema = z.object({
  limitId: optionalText,
  limitName: optionalText,
  normalModelSlug: optionalText,
  primary: orNull(windowSchema),
  secondary: orNull(windowSchema),
})

function windowsOf({ primary, secondary }: z.infer<typeof limitSchema>): WindowReading[] {
  return [primary, secondary].filter((window) => window !== null)
}

const limitsSchema = z
  .object({ rateLimits: limitSchema, rateLimitsByLimitId: z.record(z.string(), limitSchema).catch({}) })
  .transform(({ rateLimits, rateLimitsByLimitId }): MeterResult => {
    const modelWindows = Object.entries(rateLimitsByLimitId)
      .filter(([id]) => id !== (rateLimits.limitId ?? 'codex'))
      .flatMap(([id, limit]) =>
        windowsOf(limit).map((window) => ({ ...window, model: limit.normalModelSlug ?? limit.limitName ?? id })),
      )
    return { type: 'reading', windows: [...windowsOf(rateLimits), ...modelWindows] }
  })

/** The app server's reply, or just the result from inside it. */
const replySchema = z.union([
  z.object({ result: limitsSchema }).transform(({ result }) => result),
  limitsSchema,
  errorReplySchema.transform(({ error }) => meterFailure(error)),
])

export const meter: Meter = {
  read: ({ env, stateDir }, login) =>
    askAppServer(
      { env: environmentFor(cli, login.billing, env), stateDir },
      { method: 'account/rateLimits/read', params: { excludeResetCreditDetails: true } },
      limitsSchema,
    ).catch(meterFailure),
  parse: (reply) =>
    findJson(replySchema, reply) ?? meterFailure({ message: 'This is not a reply to account/rateLimits/read.' }),
}
