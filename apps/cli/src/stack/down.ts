import { existsSync } from 'node:fs'
import { z } from 'zod'
import { callServer, runningServer, type Server } from './find-server'
import type { Home } from './home'
import { endProcess, isRunning } from './processes/identity'
import { lastHolder, tryLock } from './processes/lock'
import { endLeftovers } from './processes/part'

const STOP_WITHIN_MS = 60_000

/** Null if the server cannot say. */
export async function countRunningAgents(server: Server | null): Promise<number | null> {
  const reply = server && (await callServer(server, '/api/v1/assignments').catch(() => null))
  return z.object({ assignments: z.array(z.unknown()) }).safeParse(reply).data?.assignments.length ?? null
}

/** Stops the home's stack, or what a crash left of it. */
export async function stopStack(home: Home): Promise<{ wasUp: boolean; runningAgents: number | null }> {
  if (!existsSync(home.runDir)) return { wasUp: false, runningAgents: null }
  // A lost token must not prevent the restart that makes a new one.
  const runningAgents = existsSync(home.tokenFile) ? await countRunningAgents(await runningServer(home)) : null
  const holder = lastHolder(home.lockDir)
  const wasHeld = await isRunning(holder)
  if (holder) await endProcess(holder, 'SIGTERM', STOP_WITHIN_MS)
  // If a new `up` has taken the lock meanwhile, the leftovers are its to end.
  const release = await tryLock(home.lockDir)
  const hadLeftovers = release !== null && (await endLeftovers(home).finally(release))
  return { wasUp: wasHeld || hadLeftovers, runningAgents }
}
