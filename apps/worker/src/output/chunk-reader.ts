import type { OutputChunk } from '@paceline/engine/protocol'
import type { StreamParser } from '../providers/provider'
import { type Line, LineReader } from './line-reader'
import { CHUNK_ENTRY_BYTES, transcribe } from './transcript'

export type ChunkContent = Omit<OutputChunk, 'attemptId'>

/** Cuts an output file into chunks that follow on from `offset`. A parser has state, so it reads from the start. */
export class ChunkReader {
  private readonly lines: LineReader

  constructor(
    path: string,
    private readonly parser: StreamParser,
    public offset: number,
  ) {
    this.lines = new LineReader(path)
  }

  /** The chunks of the next block, or null if there is nothing to read. `finalBytes` is null while the file grows. */
  async nextBlock(finalBytes: number | null): Promise<ChunkContent[] | null> {
    const block = await this.lines.nextBlock(finalBytes ?? undefined)
    if (block) return this.cut(block)
    if (finalBytes === null || this.offset >= finalBytes) return null
    const chunks = this.cut(this.lines.flush())
    if (this.offset < finalBytes) {
      chunks.push({ from: this.offset, to: finalBytes, entries: [{ type: 'notice', text: 'The rest was deleted.' }] })
      this.offset = finalBytes
    }
    return chunks
  }

  private cut(lines: Line[]): ChunkContent[] {
    const chunks: ChunkContent[] = []
    let chunkBytes = 0
    for (const line of lines) {
      const { entries, bytes } = transcribe(this.parser, line)
      if (line.to <= this.offset) continue
      const chunk = chunks.at(-1)
      if (chunk && chunkBytes + bytes <= CHUNK_ENTRY_BYTES) {
        chunk.entries.push(...entries)
        chunk.to = line.to
        chunkBytes += bytes
      } else {
        chunks.push({ from: this.offset, to: line.to, entries })
        chunkBytes = bytes
      }
      this.offset = line.to
    }
    return chunks
  }
}
