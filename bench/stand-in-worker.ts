// A worker's end of its queues that spawns nothing: it reports each attempt as started and then as ended, at once.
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
import { Queue, Worker } from 'bullmq'
import { Redis } from 'ioredis'
import { facts } from '../packages/engine/src/testing/examples'

const { REDIS_URL: redisUrl = '', WORKER_ID: workerId = '' } = process.env
process.on('disconnect', () => process.exit())

const connection = new Redis(redisUrl, { maxRetriesPerRequest: null })
const options = { connection, prefix: queuePrefix(workerId) }
const reports = new Queue(queueNames.reports, options)
const send = async (report: Report): Promise<unknown> =>
  reports.add(report.type, await seal(connection, report), jobOptions)
new Worker(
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
setInterval(send, HEARTBEAT_INTERVAL_MS, {
  type: 'heartbeat',
  slots: 4,
  diskNearlyFull: false,
  fullCheckouts: [],
  attempts: [],
})
