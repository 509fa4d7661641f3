import { type Path, quoted, type Report } from './issues'

/** The one spelling of a file in the workspace, so that `./a` and `a` are seen to overlap. */
export function workspacePath(written: string, at: Path, report: Report): string {
  const parts: string[] = []
  let leaves = /^(\/|~\/|~$|[a-z]:[/\\])/i.test(written)
  for (const part of written.split('/')) {
    if (part === '..') leaves = parts.pop() === undefined || leaves
    else if (part !== '' && part !== '.') parts.push(part)
  }
  const problem = leaves
    ? "leaves the workspace. Give a path from the project's root, such as src/app.ts."
    : spellingProblem(written)
  if (problem) report(at, `The path ${quoted(written)} ${problem}`)
  return parts.join('/')
}

function spellingProblem(written: string): string | null {
  if (written.includes('\\')) return 'has a backslash. Put "/" between folders.'
  if (written.includes('*')) return 'is a pattern. Name each file exactly.'
  if (/\p{Cc}/u.test(written)) return 'holds a line break or a control character. Remove it.'
  return /(^|\/)\.{0,2}$/.test(written) ? 'names a folder. Name each file exactly.' : null
}
