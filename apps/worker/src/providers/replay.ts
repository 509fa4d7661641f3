import { readFile, stat } from 'node:fs/promises'
import { type AgentFailureKind, limits, type WindowReading } from '@paceline/engine/rules'
import { readLines } from '../output/line-reader'
import { readTail } from '../output/tail'
import { failure } from './outcome'
import type { Provider } from './provider'

const METER_REPLY_BYTES = 1024 * 1024

export interface SavedRun {
  stdoutPath: string
  stderrPath?: string
  exitCode: number
  /** When the run ended. */
  now: Date
}

export interface Replay {
  outcome: 'ok' | AgentFailureKind
  /** The final response, or the cause of a failure. */
  text: string
  resetsAt: string | null
  windows: WindowReading[]
}

async function requireFile(path: string): Promise<number> {
  const stats = await stat(path).catch(() => null)
  if (!stats?.isFile()) throw new Error(`There is no file at ${path}. Give the path of a file of saved output.`)
  return stats.size
}

/** What a worker would have made of this output, on a pool that has not opted into paid use. */
export async function replay(provider: Provider, { stdoutPath, stderrPath, exitCode, now }: SavedRun): Promise<Replay> {
  await requireFile(stdoutPath)
  if (stderrPath) await requireFile(stderrPath)
  const parser = provider.createParser()
  const latestWindows = new Map<string, WindowReading>()
  let paidUse: { resetsAt: string | null } | null = null
  for await (const { text } of readLines(stdoutPath)) {
    for (const event of parser.readLine(text ?? '')) {
      if (event.type === 'paid-use') paidUse ??= event
      if (event.type !== 'reading') continue
      for (const window of event.windows) latestWindows.set(`${window.minutes} ${window.model}`, window)
    }
  }
  const stderrTail = stderrPath ? readTail(stderrPath, limits.logTailBytes) : ''
  const result = parser.finish({ exitCode, stderrTail, now })
  const outcome = paidUse ? failure('quota', 'The CLI began to draw on paid credits.', paidUse) : result.outcome
  const windows = [...latestWindows.values()]
  if (outcome.type === 'ok') return { outcome: 'ok', text: result.response, resetsAt: null, windows }
  return { outcome: outcome.kind, text: outcome.message, resetsAt: outcome.resetsAt, windows }
}

/** A reply that holds no reading has the outcome `provider`. */
export async function replayMeter({ name, meter }: Provider, path: string): Promise<Replay> {
  if (!meter) throw new Error(`${name} has no meter. Leave out --meter to replay a run.`)
  if ((await requireFile(path)) > METER_REPLY_BYTES) {
    throw new Error(`${path} is over 1 MiB, too large for a meter reply. Save only the reply.`)
  }
  const result = meter.parse(new TextDecoder().decode(await readFile(path)))
  if (result.type === 'failed') return { outcome: 'provider', text: result.message, resetsAt: null, windows: [] }
  return { outcome: 'ok', text: '', resetsAt: null, windows: result.windows }
}
