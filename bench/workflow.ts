// Measures what a step costs the engine while a 1,000-step program runs. The worker is a stand-in that spawns nothing
// and reports at once, so all of the time is the coordinator's, Postgres's and the queues'.
import { cpus, loadavg } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import {
  commandSchema,
  HEARTBEAT_INTERVAL_MS,
  jobOptions,
  queueNames,
  queuePrefix,
  type Report,
  seal,
  unseal,
} from '@paceline/engine/protocol'
import { hasEnded } from '@paceline/engine/rules'
import * as server from '@paceline/engine/server'
import { Queue, Worker } from 'bullmq'
import { Redis } from 'ioredis'
import { pino } from 'pino'
import { startPostgres } from '../apps/cli/src/stack/databases/postgres'
import { startRedis } from '../apps/cli/src/stack/databases/redis'
import { facts } from '../packages/engine/src/testing/examples'
import { createScratchHome } from '../scripts/scratch-home'

const STEPS = 1000

const SHAPES: Record<string, (index: number) => string[]> = {
  'a chain': (index) => (index > 0 ? [`s${index - 1}`] : []),
  'a fan-out, 4 at once': () => [],
}

function accepted<Value>(result: Value | server.Refused): Value {
  if (server.isRefused(result)) throw new Error(result.message)
  return result
}

async function startStandIn(redisUrl: string, workerId: string): Promise<() => Promise<void>> {
  const connection = new Redis(redisUrl, { maxRetriesPerRequest: null })
  const options = { connection, prefix: queuePrefix(workerId) }
  const reports = new Queue(queueNames.reports, options)
  const send = async (report: Report): Promise<unknown> =>
    reports.add(report.type, await seal(connection, report), jobOptions)
  const commands = new Worker(
    queueNames.commands,
    async ({ data }) => {
      const { message } = await unseal(connection, commandSchema, data)
      if (message.type !== 'start-attempt') return
      const { attemptId } = message
      await send({
        type: 'attempt-progressed',
        progress: { attemptId, phase: 'agent', pid: null, argv: [], activeMs: 0, quietMs: 0 },
      })
      await send({ type: 'attempt-ended', attemptId, argv: [], ageMs: 0, facts: facts({ changes: null }) })
    },
    options,
  )
  const logins = ['a', 'b'].map((name) => ({
    name,
    accountHash: name,
    billing: 'simulated' as const,
    plan: null,
    hasMeter: false,
    models: [],
  }))
  const install = {
    provider: 'echo',
    status: 'signed-in' as const,
    version: null,
    problem: null,
    installCommand: null,
    loginCommand: null,
    logins,
  }
  await send({
    type: 'inventory-taken',
    requestId: null,
    hostname: 'bench',
    attemptsDir: '/attempts',
    installs: [install],
  })
  const beat = setInterval(send, HEARTBEAT_INTERVAL_MS, {
    type: 'heartbeat',
    slots: 4,
    diskNearlyFull: false,
    fullCheckouts: [],
    attempts: [],
  })
  return async () => {
    clearInterval(beat)
    await Promise.all([commands.close(), reports.close()])
    connection.disconnect()
  }
}

async function measure(
  engine: server.Engine,
  userId: string,
  goal: string,
  dependsOn: (index: number) => string[],
): Promise<void> {
  const steps = Array.from({ length: STEPS }, (_, index) => ({
    id: `s${index}`,
    prompt: 'Do nothing.',
    dependsOn: dependsOn(index),
  }))
  const request = server.startWorkflowSchema.parse({ goal, project: 'bench', program: JSON.stringify({ steps }) })
  const beganMs = performance.now()
  const { runId } = accepted(await server.startWorkflow(engine, { userId }, request))
  const launchedMs = performance.now()
  const status = async () =>
    (await engine.db.run.findUniqueOrThrow({ where: { id: runId }, select: { status: true } })).status
  while (!hasEnded(await status())) await sleep(250)
  const stepMs = (performance.now() - launchedMs) / STEPS
  console.log(
    `${goal}: launched in ${Math.round(launchedMs - beganMs)} ms, ${await status()} at ${stepMs.toFixed(1)} ms a step`,
  )
}

console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]?.toFixed(2)}`)
const home = createScratchHome()
const cleanUps: (() => unknown)[] = [home.remove]
try {
  const postgres = await startPostgres(home)
  cleanUps.push(() => postgres.stop())
  const redis = await startRedis(home)
  cleanUps.push(() => redis.stop())
  await server.migrate(postgres.url, fileURLToPath(new URL('../prisma/migrations', import.meta.url)))
  const engine = server.openEngine({ databaseUrl: postgres.url })
  cleanUps.push(engine.close)
  const { ownerId, workerId } = await server.ensureLocalSetup(engine)
  await engine.db.project.create({
    data: { name: 'bench', ownerId, checkouts: { create: { workerId, path: '/bench', isGit: false } } },
  })
  cleanUps.push((await server.startCoordinator(engine, { redisUrl: redis.url, log: pino({ level: 'warn' }) })).stop)
  cleanUps.push(await startStandIn(redis.url, workerId))
  while (!(await server.workerReportedSince(engine, workerId, new Date(0)))) await sleep(50)
  for (const [goal, dependsOn] of Object.entries(SHAPES)) await measure(engine, ownerId, goal, dependsOn)
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp()
}
