// Measures what a step costs the engine while a 1,000-step program runs. The worker is a stand-in that spawns nothing
// and reports at once, so all of the time is the coordinator's, Postgres's and the queues'.
import { fork } from 'node:child_process'
import { cpus, loadavg } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { hasEnded } from '@paceline/engine/rules'
import * as server from '@paceline/engine/server'
import { pino } from 'pino'
import { startPostgres } from '../apps/cli/src/stack/databases/postgres'
import { startRedis } from '../apps/cli/src/stack/databases/redis'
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
  const standIn = fork(fileURLToPath(new URL('./stand-in-worker.ts', import.meta.url)), {
    env: { ...process.env, REDIS_URL: redis.url, WORKER_ID: workerId },
  })
  cleanUps.push(() => standIn.kill())
  while (!(await server.workerReportedSince(engine, workerId, new Date(0)))) await sleep(50)
  for (const [goal, dependsOn] of Object.entries(SHAPES)) await measure(engine, ownerId, goal, dependsOn)
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp()
}
