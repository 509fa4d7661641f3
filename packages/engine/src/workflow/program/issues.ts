import { z } from 'zod'
import { oneLine } from '../../text/wording'

export const programIssueSchema = z.object({
  /** Such as `steps[2].dependsOn[0]`. Empty for the whole program. */
  path: z.string(),
  line: z.number().nullable(),
  column: z.number().nullable(),
  message: z.string(),
})
export type ProgramIssue = z.infer<typeof programIssueSchema>

export type Path = readonly (string | number)[]
export type Position = Pick<ProgramIssue, 'line' | 'column'>
export type Report = (path: Path, message: string) => void

export const NOWHERE: Position = { line: null, column: null }

/** Thrown to stop reading, at input so large or so broken that nothing more can be said of it. */
export class Refusal extends Error {
  readonly path: Path
  readonly position: Position | null

  constructor(message: string, path: Path = [], position: Position | null = null) {
    super(message)
    this.path = path
    this.position = position
  }
}

export function describeIssue({ path, line, column, message }: ProgramIssue): string {
  const position = line === null ? '' : `line ${line}${column === null ? '' : `, column ${column}`}`
  const place = path && position ? `${path} (${position})` : path || position
  return place ? `${place}: ${message}` : message
}

/** A user's text, made short and safe to print or store inside a message. */
export function printable(text: string, length: number): string {
  return oneLine(text, length).replace(/[\p{Cc}\p{Cs}]/gu, '\uFFFD')
}

export function quoted(text: string): string {
  return `"${printable(text, 60)}"`
}

export function listed(words: readonly unknown[], conjunction: 'and' | 'or'): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}`
}

export function formatPath(path: Path): string {
  const parts = path.map((part) => {
    if (typeof part === 'number') return `[${part}]`
    return /^[\w$-]{1,120}$/.test(part) ? `.${part}` : `[${quoted(part)}]`
  })
  return parts.join('').replace(/^\./, '')
}
