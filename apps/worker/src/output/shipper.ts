import type { OutputChunk } from '@paceline/engine/protocol'
import { limits } from '@paceline/engine/rules'
import type { StreamParser } from '../providers/provider'
import { WakeUp } from '../wake-up'
import { ChunkReader } from './chunk-reader'

const MAX_UNCONFIRMED_CHUNKS = 64

export interface Shipment {
  attemptId: string
  path: string
  createParser(): StreamParser
  send(chunk: OutputChunk): void
  resendMs: number
}

/** Sends one attempt's transcript at the server's pace. The file is the buffer, so a dead server costs no memory. */
export class OutputShipper {
  private readonly wakeUp = new WakeUp()
  /** Read and not yet confirmed, in order. Those that fit the window are `sent`. */
  private chunks: { chunk: OutputChunk; bytes: number; sent: boolean }[] = []
  private held = 0
  private finalBytes: number | null = null
  private waitingSinceMs = 0
  private reader: ChunkReader

  constructor(private readonly shipment: Shipment) {
    this.reader = this.readFrom(0)
  }

  readonly outputGrew = this.wakeUp.ring

  outputEnded(finalBytes: number): void {
    this.finalBytes = finalBytes
    this.wakeUp.ring()
  }

  /** An offset that goes back may be only a late answer, so it is acted on when the wait for a better one runs out. */
  confirm(offset: number): void {
    const advanced = offset > this.oldestOffset
    this.held = offset
    if (advanced) {
      this.chunks = this.chunks.filter(({ chunk }) => chunk.to > offset)
      this.waitingSinceMs = performance.now()
      // The server holds chunks that an earlier worker cut differently.
      if (offset > this.reader.offset) this.reader.offset = offset
      else if (offset !== this.oldestOffset) this.rewind()
    }
    this.wakeUp.ring()
  }

  /** Returns once the server holds all of the output. */
  async ship(signal: AbortSignal): Promise<void> {
    const { attemptId, resendMs } = this.shipment
    while (this.finalBytes === null || this.held < this.finalBytes) {
      signal.throwIfAborted()
      if (performance.now() - this.waitingSinceMs >= resendMs) this.startOver()
      if (this.sendWhatFits()) {
        const { reader } = this
        const read = await reader.nextBlock(this.finalBytes)
        if (reader !== this.reader) continue
        for (const content of read ?? []) {
          const chunk = { attemptId, ...content }
          this.chunks.push({ chunk, bytes: Buffer.byteLength(JSON.stringify(chunk)), sent: false })
        }
        if (read) continue
      }
      await this.wakeUp.wait(resendMs, signal)
    }
  }

  private get oldestOffset(): number {
    return this.chunks[0]?.chunk.from ?? this.reader.offset
  }

  /** Whether everything that was read is on its way. */
  private sendWhatFits(): boolean {
    let bytes = 0
    for (const [index, pending] of this.chunks.entries()) {
      bytes += pending.bytes
      if (bytes > limits.unconfirmedOutputBytes || index >= MAX_UNCONFIRMED_CHUNKS) return false
      if (pending.sent) continue
      if (index === 0) this.waitingSinceMs = performance.now()
      pending.sent = true
      this.shipment.send(pending.chunk)
    }
    return true
  }

  private startOver(): void {
    this.waitingSinceMs = performance.now()
    if (this.held !== this.oldestOffset) this.rewind()
    for (const pending of this.chunks) pending.sent = false
  }

  private rewind(): void {
    this.chunks = []
    this.reader = this.readFrom(this.held)
  }

  private readFrom(offset: number): ChunkReader {
    return new ChunkReader(this.shipment.path, this.shipment.createParser(), offset)
  }
}
