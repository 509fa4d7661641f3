// Measures a warm start of the built checkout, and the memory of the idle stack.
import { readFileSync } from 'node:fs'
import { cpus, loadavg } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { execa } from 'execa'
import { prepareStack, repositoryRoot, type Stack } from '../e2e/support/stack'

const STARTS = 5
const IDLE_MS = 60_000
const PARTS = ['up', 'web', 'worker', 'postgres', 'redis'] as const

/** From running the script behind `npm start` until it has printed the sign-in link. */
async function timeStartMs(stack: Stack): Promise<number> {
  await stack.cli(['down'])
  const args = [join(repositoryRoot, 'scripts/start.mjs'), ...stack.upArgs.slice(1), '--background']
  return (await execa(process.execPath, args, { env: stack.env, extendEnv: false })).durationMs
}

/** PSS divides each shared page among the processes that map it. RSS counts it in every one of them. */
function pssKib(pid: number): number {
  return Number(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8').match(/^Pss:\s+(\d+)/m)?.[1])
}

async function printMemory(stack: Stack): Promise<void> {
  const { stdout } = await execa({ lines: true })`ps -A -o pid=,ppid=,rss=`
  const processes = stdout.map((line) => line.trim().split(/\s+/).map(Number) as [number, number, number])
  const partPids = PARTS.map((part) => stack.pidOf(part))
  const membersOf = (roots: number[]): typeof processes =>
    processes.filter(([pid, parent]) => roots.includes(pid) || (roots.includes(parent) && !partPids.includes(pid)))
  const megabytes = (kib: number[]): number => Math.round((kib.reduce((sum, each) => sum + each, 0) * 1024) / 1e6)
  const row = (members: typeof processes): object => ({
    processes: members.length,
    'PSS, MB': process.platform === 'linux' ? megabytes(members.map(([pid]) => pssKib(pid))) : 'not measured',
    'RSS, MB': megabytes(members.map(([, , rssKib]) => rssKib)),
  })
  console.log(`Memory after one page load and ${IDLE_MS / 1000} s of idling. A part counts with its child processes.`)
  const rows = PARTS.map((part) => [part, row(membersOf([stack.pidOf(part)]))])
  console.table({ ...Object.fromEntries(rows), total: row(membersOf(partPids)) })
}

const stack = await prepareStack()
try {
  console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]?.toFixed(2)}`)
  const seconds = (ms = Number.NaN): string => `${(ms / 1000).toFixed(2)} s`
  console.log(`First start of a new home: ${seconds(await timeStartMs(stack))}`)
  const timesMs: number[] = []
  for (let start = 0; start < STARTS; start++) timesMs.push(await timeStartMs(stack))
  timesMs.sort((a, b) => a - b)
  console.log(
    `Warm start, median of ${STARTS}: ${seconds(timesMs[STARTS >> 1])} (${seconds(timesMs[0])} to ${seconds(timesMs.at(-1))})`,
  )

  await (await fetch(stack.url, { headers: { authorization: `Bearer ${stack.token()}` } })).text()
  await setTimeout(IDLE_MS)
  await printMemory(stack)
} finally {
  await stack.stop()
}
