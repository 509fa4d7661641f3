import { browserUrlOf } from '../api'
import { WAITING_FOR_A_PERSON } from '../terminal/exit'
import { allPlain, type JsonFlag, note, report } from '../terminal/output'
import { describeNeeds, needsOf } from '../views/needs'
import { describeResult, describeStepResult, stepResultOf } from '../views/result'
import { type Followed, Follower, needsPerson } from './follow'
import { lostTrackOf } from './interrupts'
import type { PatientApi } from './patient-api'

/** Follows a step, prints its result and what it needs, and sets the exit code. */
export async function seeThrough(
  api: PatientApi,
  followed: Followed,
  flags: JsonFlag & { heartbeat?: number },
): Promise<void> {
  const follower = new Follower(api, followed, { showsActivity: !flags.json, heartbeatSec: flags.heartbeat })
  const page = await follower.follow().catch((error: unknown) => lostTrackOf(followed.run, error))
  const { run } = page
  const ofTask = run.kind === 'task' && (await api.read((client) => client.runs.result.query({ run: run.shortId })))
  const ofStep = stepResultOf(page, followed.earlierAttempts)
  // From here a Ctrl-C is for the printing, which a slow reader can hold up.
  process.removeAllListeners('SIGINT')
  const browserUrl = browserUrlOf(api.server)
  if (!flags.json) note('')
  if (ofTask) report(flags, ofTask, (shown) => describeResult(shown, browserUrl))
  else report(flags, ofStep, describeStepResult)
  const needs = describeNeeds(allPlain(needsOf(run)), browserUrl)
  if (needs) note(`\n${needs}`)
  process.exitCode = (ofTask || ofStep).ok ? 0 : needsPerson(page) ? WAITING_FOR_A_PERSON : 1
}
