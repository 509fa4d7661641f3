import { readdirSync, readFileSync, readlinkSync } from 'node:fs'

export interface RunningProcess {
  command: string
  folder: string
  variables: string[]
}

/** The suite has a PID namespace of its own, so these are only processes that it started. */
export function runningProcesses(): RunningProcess[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      const fields = (file: string): string[] => readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0')
      try {
        return {
          command: fields('cmdline').join(' ').trim(),
          folder: readlinkSync(`/proc/${pid}/cwd`),
          variables: fields('environ'),
        }
      } catch {
        // It ended while it was being read.
        return []
      }
    })
}
