import { utf8Length } from '../../text/wording'
import { limits } from '../limits'
import { type Path, Refusal, type Report } from './issues'

type Extent = { bytes: number; depth: number }

/** Smaller parts cost less to walk again than to remember. */
const REMEMBERED_FROM_BYTES = 64

export const TOO_DEEP = `This is nested more than ${limits.programNesting} levels deep, which is the limit. Flatten it.`

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/**
 * The least number of bytes that a value takes as text, with every YAML alias written out. A part that is shared
 * is walked once, so an alias bomb costs no more than its text. Reports what Postgres or JSON could not hold.
 */
export function measure(value: unknown, limit: { bytes: number; message: string }, report: Report): number {
  const known = new Map<object, Extent>()
  const path: Path[number][] = []
  let bytes = 0

  function add(more: number): void {
    bytes += more
    if (bytes > limit.bytes) throw new Refusal(limit.message)
  }

  function addText(text: string): void {
    add(text.length + 1)
    if (!/[^ -~\n]/.test(text)) return
    add(utf8Length(text) - text.length)
    if (text.includes('\0') || !text.isWellFormed())
      report([...path], 'This holds a NUL or a broken character, which cannot be stored. Remove it.')
  }

  function depthOf(part: unknown): number {
    if (typeof part === 'string') addText(part)
    else add(1)
    if ((typeof part === 'number' && !Number.isFinite(part)) || typeof part === 'bigint')
      report([...path], 'JSON cannot hold this value. Use a finite number, or put it in quotes.')
    if (typeof part !== 'object' || part === null) return 0
    const seen = known.get(part)
    if (path.length + (seen?.depth ?? 1) > limits.programNesting) throw new Refusal(TOO_DEEP, path.slice(0, 3))
    if (seen) {
      add(seen.bytes)
      return seen.depth
    }
    const bytesBefore = bytes
    let depth = 1
    for (const key of Array.isArray(part) ? part.keys() : Object.keys(part)) {
      path.push(key)
      if (typeof key === 'string') addText(key)
      depth = Math.max(depth, 1 + depthOf(Reflect.get(part, key)))
      path.pop()
    }
    if (bytes - bytesBefore >= REMEMBERED_FROM_BYTES) known.set(part, { bytes: bytes - bytesBefore, depth })
    return depth
  }

  depthOf(value)
  return bytes
}
