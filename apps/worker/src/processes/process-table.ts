import { readdirSync, readFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { execa } from 'execa'
import { z } from 'zod'

/** Pids are reused, so a process is known by its pid together with when it started. */
export const identitySchema = z.object({ pid: z.number().int().positive(), started: z.string() })
export type ProcessIdentity = z.infer<typeof identitySchema>

export interface ProcessRow extends ProcessIdentity {
  parentPid: number
  groupId: number
}

/** The machine's live processes. A zombie is not one. */
export interface ProcessTable {
  identify(pid: number): Promise<ProcessIdentity | null>
  list(): Promise<ProcessRow[]>
  /** The processes that started with `assignment` (`NAME=value`) in their environment. */
  withVariable(assignment: string): Promise<ProcessIdentity[]>
}

export async function isAlive(table: ProcessTable, { pid, started }: ProcessIdentity): Promise<boolean> {
  return (await table.identify(pid))?.started === started
}

export function procTable(): ProcessTable {
  // Start times count from boot, so they mean nothing without it.
  const bootId = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()
  const readRow = (pid: number): ProcessRow[] => {
    let stat: string
    try {
      stat = readFileSync(`/proc/${pid}/stat`, 'latin1')
    } catch (error) {
      if (['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) return []
      throw error
    }
    // The name before these fields may hold spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    if (fields[0] === 'Z' || fields[0] === 'X') return []
    return [{ pid, parentPid: Number(fields[1]), groupId: Number(fields[2]), started: `${bootId}/${fields[19]}` }]
  }
  const readRows = (): ProcessRow[] => readdirSync('/proc').map(Number).filter(Number.isInteger).flatMap(readRow)
  return {
    identify: async (pid) => readRow(pid)[0] ?? null,
    list: async () => readRows(),
    async withVariable(assignment) {
      const rows = readRows()
      const found = await Promise.all(
        rows.map(async ({ pid }) => {
          const environment = await readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '')
          return environment.split('\0').includes(assignment)
        }),
      )
      return rows.filter((_, index) => found[index])
    },
  }
}

const PS_COLUMNS = ['pid', 'ppid', 'pgid', 'stat', 'lstart', 'command'].flatMap((column) => ['-o', `${column}=`])
const PS_ROW = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(\w+\s+\w+\s+\d+\s+[\d:]+\s+\d+)(.*)$/gm

export function psTable(): ProcessTable {
  const ps = async (selection: string[]): Promise<(ProcessRow & { command: string })[]> => {
    // A fixed zone and language keep a start time the same text for as long as the process lives.
    const options = { env: { LC_ALL: 'C', TZ: 'UTC' }, extendEnv: false, reject: false, stdin: 'ignore' } as const
    const result = await execa('/bin/ps', [...selection, ...PS_COLUMNS], options)
    const matchedNothing = result.exitCode === 1 && result.stderr === ''
    if (result.failed && !matchedNothing) throw new Error(`Could not list processes: ${result.shortMessage}`)
    return [...result.stdout.matchAll(PS_ROW)]
      .filter((row) => !row[4]?.startsWith('Z'))
      .map(([, pid, parentPid, groupId, , started = '', command = '']) => {
        return { pid: Number(pid), parentPid: Number(parentPid), groupId: Number(groupId), started, command }
      })
  }
  return {
    identify: async (pid) => (await ps(['-p', String(pid)]))[0] ?? null,
    list: () => ps(['ax']),
    withVariable: async (assignment) =>
      (await ps(['axeww'])).filter((row) => row.command.split(' ').includes(assignment)),
  }
}

export function systemProcessTable(): ProcessTable {
  return process.platform === 'linux' ? procTable() : psTable()
}
