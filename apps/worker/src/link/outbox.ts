import { jobOptions, type QueueClock, seal } from '@paceline/engine/protocol'
import type { Queue } from 'bullmq'

const MAX_WAITING = 1000

/** Hands messages to one queue in order, and holds a bounded number of them while Redis is away. */
export class Outbox<Message> {
  private readonly waiting = new Map<string | symbol, () => Message>()
  private draining = false

  constructor(
    private readonly queue: Queue,
    private readonly clock: QueueClock,
    private readonly onError: (error: Error) => void,
  ) {}

  /**
   * `build` runs when Redis is there to take the message, so the ages in it are true.
   * Messages that share a `repeatId` do not pile up, here or in the queue.
   */
  send(build: () => Message, repeatId?: string): void {
    this.waiting.set(repeatId ?? Symbol(), build)
    const [oldest] = this.waiting.keys()
    if (oldest && this.waiting.size > MAX_WAITING) this.waiting.delete(oldest)
    if (!this.draining) void this.drain()
  }

  private async drain(): Promise<void> {
    this.draining = true
    for (const [key, build] of this.waiting) {
      this.waiting.delete(key)
      await this.add(build, typeof key === 'string' ? key : undefined).catch(this.onError)
    }
    this.draining = false
  }

  private async add(build: () => Message, repeatId: string | undefined): Promise<void> {
    // A job that a killed coordinator had taken keeps its id for up to a minute, and would swallow every repeat.
    const taken = repeatId !== undefined && (await this.queue.getJobState(repeatId)) === 'active'
    const envelope = await seal(this.clock, null)
    const jobId = taken ? `${repeatId}-again` : repeatId
    await this.queue.add(this.queue.name, { ...envelope, message: build() }, { ...jobOptions, jobId })
  }
}
