import { z } from 'zod'
import { askCli, environmentFor } from '../agent-cli'
import { meterFailure } from '../meter-failure'
import { findJson } from '../parse-json'
import type { Meter, MeterResult } from '../provider'
import { CONTROL_ARGS, cli } from './cli'
import { dateByCache } from './usage-cache'
import { meterWindowsSchema } from './windows'

const usageSchema = z
  .object({
    rate_limits_available: z.boolean().optional(),
    rate_limits: meterWindowsSchema.nullable(),
  })
  .transform(({ rate_limits, rate_limits_available }): MeterResult => {
    if (rate_limits?.length) return { type: 'reading', windows: rate_limits }
    return meterFailure({
      message:
        rate_limits_available === false
          ? `Claude Code has no meter for this login. To get one, sign in with: ${cli.loginCommand}`
          : `Claude Code gave no usage figures: its usage service is busy or out of reach, or the login has expired (${cli.loginCommand}).`,
    })
  })

const responseSchema = z.union([
  z.object({ response: usageSchema }).transform(({ response }) => response),
  z.object({ error: z.string() }).transform(({ error }) => meterFailure({ message: error })),
])

/** The control response, or just the usage from inside it. */
const replySchema = z.union([
  z.object({ type: z.literal('control_response'), response: responseSchema }).transform(({ response }) => response),
  usageSchema,
])

/** That one switch also turns the meter off, so a poll trades it for the narrower switches that it stands for. */
function allowMeterTraffic({ CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC, ...env }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const quiet = CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC ? { DISABLE_TELEMETRY: '1', DISABLE_ERROR_REPORTING: '1' } : {}
  return { ...env, ...quiet, DISABLE_AUTOUPDATER: '1' }
}

export const meter: Meter = {
  read: ({ env, stateDir }, login) =>
    askCli(
      cli,
      { env: allowMeterTraffic(environmentFor(cli, login.billing, env)), stateDir },
      {
        args: CONTROL_ARGS,
        messages: [
          { type: 'control_request', request_id: 'usage', request: { subtype: 'get_usage', skip_behaviors: true } },
        ],
        readAnswer: (stdout) => findJson(replySchema, stdout),
      },
    ).then((result) => dateByCache(result, env), meterFailure),
  parse: (reply) => findJson(replySchema, reply) ?? meterFailure({ message: 'This is not a reply to get_usage.' }),
}
