import { limits, type WindowReading } from '@paceline/engine/rules'
import type { AgentResult, StreamParser } from '../providers/provider'
import { type Line, LineReader } from './line-reader'

const CUT_NOTE = '\n[The rest of the response was left out.]'

/** Follows an agent's output for what decides its attempt. The transcript is read apart, so it never holds this up. */
export class ResultReader {
  sawFinal = false
  paidUse: { resetsAt: string | null } | null = null
  private readonly lines: LineReader

  /** `earlierBytes` were written before this worker began to follow the file, at times that it cannot know. */
  constructor(
    path: string,
    private readonly parser: StreamParser,
    private readonly earlierBytes: number,
    private readonly onReading: (windows: WindowReading[], takenAtMs: number) => void,
  ) {
    this.lines = new LineReader(path)
  }

  /** Whether there was anything to read. */
  async readBlock(endOffset?: number): Promise<boolean> {
    const lines = await this.lines.nextBlock(endOffset)
    this.take(lines ?? [])
    return lines !== null
  }

  async finish(
    finalBytes: number,
    end: Parameters<StreamParser['finish']>[0],
    signal: AbortSignal,
  ): Promise<AgentResult> {
    while (await this.readBlock(finalBytes)) signal.throwIfAborted()
    this.take(this.lines.flush())
    return this.parser.finish(end)
  }

  private take(lines: Line[]): void {
    for (const { text, to } of lines) {
      for (const event of text === null ? [] : this.parser.readLine(text)) {
        if (event.type === 'final') this.sawFinal = true
        if (event.type === 'paid-use') this.paidUse = event
        if (event.type === 'reading' && (event.takenAt || to > this.earlierBytes)) {
          this.onReading(event.windows, event.takenAt?.getTime() ?? Date.now())
        }
      }
    }
  }
}

export function boundResponse(response: string): string {
  if (Buffer.byteLength(response) <= limits.responseBytes) return response
  const { read } = new TextEncoder().encodeInto(response, new Uint8Array(limits.responseBytes - CUT_NOTE.length))
  return response.slice(0, read) + CUT_NOTE
}
