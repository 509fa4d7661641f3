import { isAlive, type ProcessIdentity, systemProcessTable } from '@paceline/worker/processes'
import pWaitFor from 'p-wait-for'

const table = systemProcessTable()

/** Null once the process has ended. */
export function identify(pid: number): Promise<ProcessIdentity | null> {
  return table.identify(pid)
}

export async function isRunning(id: ProcessIdentity | null): Promise<boolean> {
  return id !== null && isAlive(table, id)
}

async function endsAfter(id: ProcessIdentity, signal: NodeJS.Signals, graceMs: number): Promise<boolean> {
  const hasEnded = async (): Promise<boolean> => !(await isRunning(id))
  try {
    if (await isRunning(id)) process.kill(id.pid, signal)
  } catch (error) {
    if (await isRunning(id)) throw error
  }
  await pWaitFor(hasEnded, { timeout: { milliseconds: graceMs, message: false } })
  return hasEnded()
}

/** Signals this one process, never its group: the agents that a worker started must live on. */
export async function endProcess(id: ProcessIdentity, signal: NodeJS.Signals, graceMs = 10_000): Promise<void> {
  if (!(await endsAfter(id, signal, graceMs))) await endsAfter(id, 'SIGKILL', graceMs)
}
