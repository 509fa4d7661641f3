import { mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { identitySchema, type ProcessIdentity } from '@paceline/worker/processes'
import { identify, isRunning } from './identity'

// A lock is a folder of numbered symbolic links that each name a process; the highest holds it while it lives.
// Taking over from the dead means creating the next number, which only one of several rivals can do.

const turnsIn = (dir: string): number[] => readdirSync(dir).map(Number).filter(Number.isInteger)
const lastTurn = (dir: string): number => Math.max(0, ...turnsIn(dir))

/** The process that took the lock last, if it has not released it. It may have died. */
export function lastHolder(dir: string): ProcessIdentity | null {
  try {
    return identitySchema.parse(JSON.parse(readlinkSync(join(dir, String(lastTurn(dir))))))
  } catch {
    return null
  }
}

/** Gives the function that releases the lock, or null if another process holds it. Death releases it too. */
export async function tryLock(dir: string): Promise<(() => void) | null> {
  mkdirSync(dir, { recursive: true, mode: 0o700 })
  const turn = lastTurn(dir) + 1
  if (await isRunning(lastHolder(dir))) return null
  try {
    symlinkSync(JSON.stringify(await identify(process.pid)), join(dir, String(turn)))
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return null
    throw error
  }
  if (lastTurn(dir) !== turn) return null
  for (const earlier of turnsIn(dir)) if (earlier < turn) rmSync(join(dir, String(earlier)), { force: true })
  return () => symlinkSync('released', join(dir, String(turn + 1)))
}
