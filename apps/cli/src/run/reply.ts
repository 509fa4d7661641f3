import { apiOf, requireServer } from '../api'
import { type JsonFlag, report } from '../terminal/output'
import { cancelOnInterrupt, leaveOnInterrupt } from './interrupts'
import type { PatientApi } from './patient-api'
import { patientWith } from './reach-server'
import { seeThrough } from './see-through'

/** The server chooses the step if the person did not, and says which in an event. */
async function stepRepliedTo(api: PatientApi, run: string, after: number): Promise<string> {
  const { events, cursor } = await api.read((client) => client.runs.events.query({ run, after }))
  if (events.length === 0) throw new Error(`Run ${run} has no record of the reply.`)
  return events.find(({ type }) => type === 'step-replied-to')?.nodeId ?? stepRepliedTo(api, run, cursor)
}

export async function reply(
  run: string,
  text: string,
  flags: JsonFlag & { step?: string; wait: boolean },
): Promise<void> {
  const api = await patientWith(await requireServer())
  const before = await api.send((client) => client.runs.graph.query({ run }))
  const { shortId } = before
  // Sent once, because a repeat could be a second reply.
  const replied = apiOf(api.server).controls.reply.mutate({ run, step: flags.step, text })
  if (!flags.wait)
    return report(flags, await replied, () => `Replied. To follow it: paceline workflow watch ${shortId}`)

  if (before.kind === 'task') cancelOnInterrupt(api, flags, replied)
  else leaveOnInterrupt(flags, shortId)
  await replied
  const step = flags.step?.trim().toLowerCase() ?? (await stepRepliedTo(api, shortId, before.eventCount))
  const earlierAttempts = before.attempts.filter(({ stepId }) => stepId === step).length
  await seeThrough(api, { run: shortId, step, earlierAttempts }, flags)
}
