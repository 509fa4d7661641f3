import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import pWaitFor from 'p-wait-for'
import { z } from 'zod'

/** Pids are reused, so a process is known by its pid and its start time. */
export const processIdSchema = z.object({ pid: z.number().int().positive(), startTime: z.string() })
export type ProcessId = z.infer<typeof processIdSchema>

function startTimeFromProc(pid: number): string | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    const bootId = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()
    return fields[0] === 'Z' ? null : `${bootId}/${fields[19]}`
  } catch {
    return null
  }
}

function startTimeFromPs(pid: number): string | null {
  const env = { LC_ALL: 'C', TZ: 'UTC' }
  const { stdout } = spawnSync('/bin/ps', ['-o', 'stat=,lstart=', '-p', String(pid)], { encoding: 'utf8', env })
  const [state, ...started] = stdout.trim().split(/\s+/)
  return !state || state.startsWith('Z') ? null : started.join(' ')
}

/** Null once the process has ended. */
export function identify(pid: number): ProcessId | null {
  const startTime = process.platform === 'linux' ? startTimeFromProc(pid) : startTimeFromPs(pid)
  return startTime === null ? null : { pid, startTime }
}

export function isAlive(id: ProcessId): boolean {
  return identify(id.pid)?.startTime === id.startTime
}

async function endsAfter(id: ProcessId, signal: NodeJS.Signals, graceMs: number): Promise<boolean> {
  try {
    if (isAlive(id)) process.kill(id.pid, signal)
  } catch (error) {
    if (isAlive(id)) throw error
  }
  await pWaitFor(() => !isAlive(id), { timeout: { milliseconds: graceMs, message: false } })
  return !isAlive(id)
}

/** Signals this one process, never its group: the agents that a worker started must live on. */
export async function endProcess(id: ProcessId, signal: NodeJS.Signals, graceMs = 10_000): Promise<void> {
  if (!(await endsAfter(id, signal, graceMs))) await endsAfter(id, 'SIGKILL', graceMs)
}
