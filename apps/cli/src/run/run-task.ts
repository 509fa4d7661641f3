import { randomUUID } from 'node:crypto'
import { browserUrlOf } from '../api'
import { type JsonFlag, note } from '../terminal/output'
import { runLink } from '../views/state'
import { cancelOnInterrupt } from './interrupts'
import { findOrStartServer } from './reach-server'
import { readTask, type TaskFlags } from './read-task'
import { seeThrough } from './see-through'

export async function runTask(
  text: string | undefined,
  flags: TaskFlags & JsonFlag & { heartbeat?: number },
): Promise<void> {
  const { onUsageLimit } = flags
  const task = { ...(await readTask(text, flags)), onUsageLimit, idempotencyKey: randomUUID(), callerWaits: true }
  const api = await findOrStartServer()
  const started = api.send((client) => client.runs.start.mutate(task))
  cancelOnInterrupt(api, flags, started)
  const { shortId } = await started
  note(`Run ${shortId}: ${runLink(browserUrlOf(api.server), shortId)}`)
  await seeThrough(api, { run: shortId, step: 'task', earlierAttempts: 0 }, flags)
}
