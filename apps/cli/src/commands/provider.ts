import { windowName } from '@paceline/engine/rules'
import type { Replay } from '@paceline/worker/providers'
import type { Command } from 'commander'
import { CliError } from '../cli-error'
import { exactTime, wholeNumber } from '../input/values'
import { detectInstalls, installFix } from '../installs'
import { type JsonFlag, lines, report, sections } from '../terminal/output'
import { facts, table } from '../terminal/table'
import { localTime } from '../terminal/time'
import { state } from '../views/state'
import { defineCommand, defineGroup } from './define'

async function list(flags: JsonFlag): Promise<void> {
  report(flags, { providers: await detectInstalls() }, ({ providers }) =>
    sections(
      table(providers, {
        PROVIDER: ({ provider }) => provider,
        STATUS: ({ status, loginCommand }) => (status === 'signed-out' && !loginCommand ? 'no pools' : state(status)),
        VERSION: ({ version }) => version ?? '',
        POOL: ({ logins }) => logins.map(({ name }) => name).join('\n'),
        BILLING: ({ logins }) => logins.map(({ billing, plan }) => `${billing}${plan ? ` (${plan})` : ''}`).join('\n'),
      }),
      lines(...providers.filter(installFix).map((install) => `${install.provider}: ${installFix(install)}`)),
    ),
  )
}

interface ReplayFlags extends JsonFlag {
  stdout: string
  stderr?: string
  exitCode?: number
  now?: Date
  meter?: true
}

function describeReplay({ outcome, text, resetsAt, windows }: Replay, now: Date): string {
  const readings = windows.map(({ minutes, usedPct, resetsAt }) => {
    return `${windowName(minutes)} ${usedPct}%${resetsAt ? `, resets ${localTime(resetsAt, now)}` : ''}`
  })
  return sections(
    facts({ Outcome: state(outcome), Resets: resetsAt && localTime(resetsAt, now), Readings: lines(...readings) }),
    text,
  )
}

async function replaySaved(name: string, flags: ReplayFlags): Promise<void> {
  const { stdout: stdoutPath, stderr: stderrPath, exitCode, now = new Date() } = flags
  const { findProvider, providers, replay, replayMeter } = await import('@paceline/worker/providers')
  const provider = findProvider(name.toLowerCase())
  if (!provider) {
    const known = providers.map((one) => one.name).join(', ')
    throw new CliError(`There is no provider "${name}". Use one of: ${known}.`, 2)
  }
  const replaying = flags.meter
    ? replayMeter(provider, stdoutPath)
    : exitCode !== undefined && replay(provider, { stdoutPath, stderrPath, exitCode, now })
  if (!replaying) throw new CliError("Give the CLI's exit code with --exit-code, or --meter for a meter reply.", 2)
  const replayed = await replaying.catch((error: Error) => {
    throw new CliError(error.message, 2)
  })
  report(flags, replayed, (plainReplay) => describeReplay(plainReplay, now))
}

export function addProviderCommands(program: Command): void {
  const provider = defineGroup(program, 'provider', {
    summary: 'see which agent CLIs are signed in, or replay saved output',
    example: 'provider list',
  })
  defineCommand(provider, 'list', {
    summary: 'show the agent CLIs on this machine and their logins; needs no server',
    example: 'provider list',
    isDefault: true,
  }).action(list)
  defineCommand(provider, 'replay <provider>', {
    summary: "feed saved output through a provider's parser; needs no server",
    example: 'provider replay codex --stdout out.jsonl --exit-code 1 --json',
  })
    .requiredOption('--stdout <file>', "the CLI's saved stdout")
    .option('--stderr <file>', "the CLI's saved stderr (default: none)")
    .option('--exit-code <n>', "the CLI's exit code; not needed with --meter", wholeNumber(0, 255))
    .option('--now <time>', 'when the run ended, in ISO form (default: now)', exactTime)
    .option('--meter', 'the file is a saved meter reply')
    .action(replaySaved)
}
