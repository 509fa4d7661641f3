import { asCliError, refusalCode } from '../api'
import { CliError } from '../cli-error'
import { flushAndExit, reportFailure } from '../terminal/exit'
import { type JsonFlag, note } from '../terminal/output'
import type { PatientApi } from './patient-api'

/** npm and npx pass on a Ctrl-C that the terminal has already delivered. */
const SAME_INTERRUPT_MS = 200

function leave(flags: JsonFlag, message: string): void {
  process.removeAllListeners('SIGINT')
  reportFailure(flags, new CliError(message))
  void flushAndExit()
}

export function leaveOnInterrupt(flags: JsonFlag, run: string): void {
  process.on('SIGINT', () => leave(flags, `Run ${run} goes on. To follow it again: paceline workflow watch ${run}`))
}

async function cancel(api: PatientApi, run: string): Promise<void> {
  await api
    .read((client) => client.controls.cancel.mutate({ run }))
    .catch((error: unknown) => {
      const hasEndedAlready = refusalCode(error) === 'CONFLICT'
      if (!hasEndedAlready) note(`The run was not cancelled. ${asCliError(error).message}`, 'red')
    })
}

/** The first Ctrl-C cancels the run, as soon as it has started, and the next leaves. */
export function cancelOnInterrupt(api: PatientApi, flags: JsonFlag, started: Promise<{ shortId: string }>): void {
  let whereToLook = 'paceline runs list'
  let firstAtMs: number | null = null
  // Whoever started the run reports a failure to start.
  const run = started.then(({ shortId }) => shortId).catch(() => null)
  void run.then((shortId) => {
    if (shortId) whereToLook = `paceline runs show ${shortId}`
  })
  process.on('SIGINT', () => {
    if (firstAtMs === null) {
      firstAtMs = Date.now()
      note('Cancelling. Press Ctrl-C again to leave without waiting.', 'yellow')
      void run.then((shortId) => (shortId ? cancel(api, shortId) : undefined))
    } else if (Date.now() - firstAtMs > SAME_INTERRUPT_MS)
      leave(flags, `Left before the run had stopped. To see how it stands: ${whereToLook}`)
  })
}

/** For when following a run fails. */
export function lostTrackOf(run: string, error: unknown): never {
  const { message } = asCliError(error)
  throw new CliError(`${message}\nThis did not cancel the run. To see how it stands: paceline runs show ${run}`)
}
