import type { TranscriptEntry } from '../../client/views'

export interface ToolRow {
  type: 'tool'
  tool: string
  input: string
  result: { output: string; failed: boolean } | null
}

export type TranscriptRow = ToolRow | Extract<TranscriptEntry, { text: string }>

/** Gathers entries into rows, putting each tool's result with its call, however far apart they arrive. */
export class TranscriptRows {
  readonly rows: TranscriptRow[] = []
  readonly #openCalls = new Map<string, { index: number; row: ToolRow }>()

  add(entry: TranscriptEntry): void {
    if (entry.type === 'tool-call') {
      const row: ToolRow = { type: 'tool', tool: entry.tool, input: entry.input, result: null }
      this.#openCalls.set(entry.callId, { index: this.rows.push(row) - 1, row })
    } else if (entry.type === 'tool-result') {
      const result = { output: entry.output, failed: entry.failed }
      const call = this.#openCalls.get(entry.callId)
      this.#openCalls.delete(entry.callId)
      // Its call may be in the part that the server left out.
      if (call) this.rows[call.index] = { ...call.row, result }
      else this.rows.push({ type: 'tool', tool: 'Result', input: '', result })
    } else if (entry.text.trim() !== '') {
      this.rows.push(entry)
    }
  }
}

export function transcriptText(rows: TranscriptRow[]): string {
  return rows
    .map((row) => (row.type === 'tool' ? `${row.tool}: ${row.input}\n${row.result?.output ?? ''}` : row.text).trimEnd())
    .join('\n\n')
}
