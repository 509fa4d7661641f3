import { randomUUID } from 'node:crypto'
import { apiOf, asCliError, browserUrlOf, noteIfDemo, refusalCode } from '../api'
import { CliError } from '../cli-error'
import { detectInstalls, missingSignIn } from '../installs'
import { startInBackground } from '../stack/background'
import { findServer, type Server } from '../stack/find-server'
import { flushAndExit, reportFailure } from '../terminal/exit'
import { type JsonFlag, note, report } from '../terminal/output'
import { describeDecisions, describeResult, runLink } from '../views/runs'
import { Follower } from './follow'
import { PatientApi } from './patient-api'
import { readTask, type TaskFlags } from './read-task'

const WAITING_FOR_A_PERSON = 3
/** npm and npx pass on a Ctrl-C that the terminal has already delivered. */
const SAME_INTERRUPT_MS = 200

async function findOrStartServer(): Promise<Server> {
  const running = await findServer()
  // A mistyped address is told at once, not waited out like a restart.
  if (running && !running.home) await apiOf(running).system.status.query()
  if (running) return running
  const advice = missingSignIn(await detectInstalls())
  if (advice) throw new CliError(advice)
  note('Paceline is not running, so it is starting in the background. To stop it later: paceline down')
  return startInBackground()
}

/** Resolves at the first Ctrl-C, and calls `onSecond` at the next. */
function firstInterrupt(onSecond: () => void): Promise<void> {
  let firstAtMs: number | null = null
  return new Promise((resolve) => {
    process.on('SIGINT', () => {
      firstAtMs ??= Date.now()
      if (Date.now() - firstAtMs > SAME_INTERRUPT_MS) onSecond()
      resolve()
    })
  })
}

async function cancel(api: PatientApi, run: string): Promise<void> {
  await api
    .read((client) => client.controls.cancel.mutate({ run }))
    .catch((error: unknown) => {
      const hasEndedAlready = refusalCode(error) === 'CONFLICT'
      if (!hasEndedAlready) note(`The run was not cancelled. ${asCliError(error).message}`, 'red')
    })
}

export async function runTask(
  text: string | undefined,
  flags: TaskFlags & JsonFlag & { heartbeat?: number },
): Promise<void> {
  const task = { ...(await readTask(text, flags)), idempotencyKey: randomUUID(), callerWaits: true }
  const api = new PatientApi(await findOrStartServer())
  noteIfDemo(api.server)

  let whereToLook = 'paceline runs list'
  const interrupted = firstInterrupt(() => {
    process.removeAllListeners('SIGINT')
    reportFailure(flags, new CliError(`Left before the run had stopped. To see how it stands: ${whereToLook}`))
    void flushAndExit()
  }).then(() => note('Cancelling. Press Ctrl-C again to leave without waiting.', 'yellow'))

  const { shortId } = await api.send((client) => client.runs.start.mutate(task))
  whereToLook = `paceline runs show ${shortId}`
  note(`Run ${shortId}: ${runLink(browserUrlOf(api.server), shortId)}`)
  void interrupted.then(() => cancel(api, shortId))

  const follower = new Follower(api, shortId, { showsActivity: !flags.json, heartbeatSec: flags.heartbeat })
  const { decisions } = await follower.follow().catch((error: unknown) => {
    throw new CliError(
      `${asCliError(error).message}\nThis did not cancel the run. To see how it stands: ${whereToLook}`,
    )
  })
  const result = await api.read((client) => client.runs.result.query({ run: shortId }))
  // From here a Ctrl-C is for the printing, which a slow reader can hold up.
  process.removeAllListeners('SIGINT')
  const browserUrl = browserUrlOf(api.server)
  if (!flags.json) note('')
  report(flags, result, (shown) => describeResult(shown, browserUrl))
  if (decisions.length > 0) note(`\n${describeDecisions(decisions, browserUrl)}`)
  process.exitCode = result.ok ? 0 : decisions.length > 0 ? WAITING_FOR_A_PERSON : 1
}
