import { z } from 'zod'

export const PROTOCOL_VERSION = 1

export const queueNames = { commands: 'commands', reports: 'reports', output: 'output' } as const

/** All of a worker's queues live under this prefix, and the coordinator knows a worker by nothing else. */
export function queuePrefix(workerId: string): string {
  return `paceline-${workerId}`
}

/** No job is kept or retried by the queue: senders repeat a message until they hear back. */
export const jobOptions = { attempts: 1, removeOnComplete: true, removeOnFail: true } as const

export const HEARTBEAT_INTERVAL_MS = 5000

/** A worker ignores an older `start-attempt`. The coordinator sends a fresh one if it still wants the attempt. */
export const START_EXPIRY_MS = 60_000

const envelopeSchema = z.object({ version: z.literal(PROTOCOL_VERSION), sentAtMs: z.number(), message: z.unknown() })

export interface Envelope<Message> {
  version: typeof PROTOCOL_VERSION
  sentAtMs: number
  message: Message
}

/** A Redis connection. Both ends time a message's stay in the queue by its clock, so theirs need not agree. */
export interface QueueClock {
  time(): Promise<(string | number)[]>
}

async function readClockMs(clock: QueueClock): Promise<number> {
  const [seconds, microseconds] = await clock.time()
  return Number(seconds) * 1000 + Math.floor(Number(microseconds) / 1000)
}

export async function seal<Message>(clock: QueueClock, message: Message): Promise<Envelope<Message>> {
  return { version: PROTOCOL_VERSION, sentAtMs: await readClockMs(clock), message }
}

/** Throws on a message of another version or shape. */
export async function unseal<Message>(
  clock: QueueClock,
  schema: z.ZodType<Message>,
  data: unknown,
): Promise<{ message: Message; queuedMs: number }> {
  const { sentAtMs, message } = envelopeSchema.parse(data)
  return { message: schema.parse(message), queuedMs: Math.max(0, (await readClockMs(clock)) - sentAtMs) }
}
