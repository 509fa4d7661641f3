import { type Command, Option } from 'commander'
import { connect } from '../api'
import { CliError } from '../cli-error'
import { comingTime, onOrOff, spanMs, wholeNumber } from '../input/values'
import { type JsonFlag, note, report } from '../terminal/output'
import { describeAssignments, describePools, healthSentence, type Pool } from '../views/pools'
import { defineCommand } from './define'

async function list(flags: JsonFlag & { force?: true }): Promise<void> {
  const api = await connect()
  if (flags.force) note('Reading the meters…', 'dim')
  const answer = await (flags.force ? api.pools.refresh.mutate() : api.pools.list.query())
  report(flags, answer, ({ pools }) => describePools(pools))
}

const describeHealth = (pool: Pool): string => healthSentence(pool) ?? `${pool.name} can take work.`

async function pause(pool: string, flags: JsonFlag & { until?: Date; for?: number }): Promise<void> {
  const until = flags.for ? new Date(Date.now() + flags.for) : flags.until
  if (!until) throw new CliError('Say how long to pause it: --for 2h, or --until 08:00.', 2)
  const api = await connect()
  report(flags, await api.pools.pause.mutate({ pool, until: until.toISOString() }), describeHealth)
}

async function resume(pool: string, flags: JsonFlag): Promise<void> {
  const api = await connect()
  report(flags, await api.pools.resume.mutate({ pool }), describeHealth)
}

interface SetFlags extends JsonFlag {
  enabled?: boolean
  paidUse?: boolean
  maxConcurrency?: number | 'default'
  paceOn?: string
}

async function set(pool: string, flags: SetFlags): Promise<void> {
  const { enabled, paidUse: allowPaidUse, maxConcurrency: cap, paceOn } = flags
  if ((enabled ?? allowPaidUse ?? cap ?? paceOn) === undefined)
    throw new CliError('Say what to set: --enabled, --paid-use, --max-concurrency or --pace-on.', 2)
  const api = await connect()
  const maxConcurrency = cap === 'default' ? null : cap
  const pacesOn = paceOn?.toLowerCase() === 'default' ? null : paceOn
  report(flags, await api.pools.update.mutate({ pool, enabled, allowPaidUse, maxConcurrency, pacesOn }), (changed) => {
    const paid = changed.allowPaidUse ? 'may draw' : 'never draws'
    return `${changed.name} is ${changed.enabled ? 'on' : 'off'}, runs ${changed.slots} at a time, and ${paid} on paid credits.${changed.pacesOn ? ` It paces on its ${changed.pacesOn} window.` : ''}`
  })
}

async function assignments(flags: JsonFlag): Promise<void> {
  const api = await connect()
  const [inFlight, { pools }] = await Promise.all([api.pools.assignments.query(), api.pools.list.query()])
  report(flags, inFlight, (answer) => describeAssignments(answer.assignments, pools))
}

export function addPoolCommands(program: Command): void {
  const defineList = (parent: Command, name: string): Command =>
    defineCommand(parent, name, {
      summary: "show each pool's quota, pace and health",
      changes: 'nothing. With --force, it stores new readings.',
      example: 'pools --force',
    })
      .option('--force', 'look for logins and read the meters now (default: the last readings)')
      .action(list)
  const pools = defineList(program, 'pools')
  defineList(pools, 'list')
  defineCommand(pools, 'pause <pool>', {
    summary: 'give a pool no new work for a while',
    changes: 'the pool takes no new attempts until then. Those in flight carry on.',
    example: 'pools pause codex --for 2h',
  })
    .option('--until <time>', 'a local time such as 08:00 or "2030-01-31 08:00", or an ISO time', comingTime)
    .addOption(new Option('--for <span>', 'a span such as 45m, 2h or 3d').argParser(spanMs).conflicts('until'))
    .action(pause)
  defineCommand(pools, 'resume <pool>', {
    summary: 'let a pool take work again',
    changes: 'ends its pause, quarantine, bench, billing hold or usage limit. A full window still counts.',
    example: 'pools resume codex',
  }).action(resume)
  defineCommand(pools, 'set <pool>', {
    summary: "change a pool's settings",
    changes: 'the settings that you name. With --paid-use on, its agents may spend money once its quota is gone.',
    example: 'pools set claude-code --max-concurrency 1',
  })
    .option('--enabled <on|off>', 'whether it takes work (a new pool: on)', onOrOff)
    .option('--paid-use <on|off>', 'whether it may draw on paid credits (a new pool: off)', onOrOff)
    .option('--max-concurrency <n|default>', 'the most attempts at once', (text) =>
      text.toLowerCase() === 'default' ? 'default' : wholeNumber(1, 64)(text),
    )
    .option('--pace-on <window|default>', 'the window to pace it on, such as monthly (default: weekly, else monthly)')
    .action(set)
  defineCommand(program, 'assignments', { summary: 'list the attempts in flight', example: 'assignments' }).action(
    assignments,
  )
}
