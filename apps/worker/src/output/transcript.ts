import type { TranscriptEntry } from '@paceline/engine/protocol'
import { limits } from '@paceline/engine/rules'
import type { StreamEvent, StreamParser } from '../providers/provider'
import type { Line } from './line-reader'

/** JSON can spend six bytes on a character, and a clipped entry must still fit in a chunk. */
const MAX_TEXT_CHARS = 32 * 1024
const MAX_NAME_CHARS = 200

/** A chunk's payload less its own fields and a closing notice. */
export const CHUNK_ENTRY_BYTES = limits.outputChunkBytes - 1024

function clip(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text
  const kept = text.slice(0, maxChars).replace(/[\uD800-\uDBFF]$/, '')
  return `${kept}\n[${(text.length - kept.length).toLocaleString('en')} more characters left out]`
}

/** What one line of output adds to the transcript, cut to fit in one chunk, with its size as JSON. */
export function transcribe(parser: StreamParser, line: Line): { entries: TranscriptEntry[]; bytes: number } {
  const all = line.text === null ? [skippedNotice(line)] : parser.readLine(line.text).flatMap(clippedEntry)
  const entries: TranscriptEntry[] = []
  let bytes = 0
  for (const entry of all) {
    const entryBytes = Buffer.byteLength(JSON.stringify(entry)) + 1
    if (bytes + entryBytes > CHUNK_ENTRY_BYTES) {
      entries.push({ type: 'notice', text: `Left out ${all.length - entries.length} more entries of one long line.` })
      return { entries, bytes: CHUNK_ENTRY_BYTES }
    }
    entries.push(entry)
    bytes += entryBytes
  }
  return { entries, bytes }
}

function skippedNotice({ from, to }: Line): TranscriptEntry {
  return {
    type: 'notice',
    text: `Left out one line of ${Math.round((to - from) / 1e6)} MB, which is too long to read.`,
  }
}

function clippedEntry(event: StreamEvent): TranscriptEntry[] {
  switch (event.type) {
    case 'text':
    case 'notice':
      return [{ ...event, text: clip(event.text, MAX_TEXT_CHARS) }]
    case 'tool-call': {
      const [callId, tool] = [clip(event.callId, MAX_NAME_CHARS), clip(event.tool, MAX_NAME_CHARS)]
      return [{ ...event, callId, tool, input: clip(event.input, MAX_TEXT_CHARS) }]
    }
    case 'tool-result':
      return [{ ...event, callId: clip(event.callId, MAX_NAME_CHARS), output: clip(event.output, MAX_TEXT_CHARS) }]
    default:
      return []
  }
}
