import { PROGRAM_VERSION } from './format'
import type { Path } from './issues'

const STEP_FIELDS = new Map([
  ['purpose', 'Use "label".'],
  ['ownedFiles', 'Use "files".'],
  ['affects', 'Remove it, and say in the prompt what the step must achieve.'],
  ['evidenceFor', 'Give the step an "answer" schema, or give the step that it judges "evidence".'],
  ['inputs', 'Use "dependsOn": a step is told the output of its dependencies.'],
  ['produces', 'Use "deliverable".'],
  ['role', 'Use "lane", "effort" and "deliverable".'],
  ['kind', 'Use "lane", "effort" and "deliverable".'],
])
const VERIFY_ROUNDS = ['verifyRounds', 'Use a loop with "maxRounds".'] as const
const PROGRAM_FIELDS = new Map([['actions', 'Use "steps".'], VERIFY_ROUNDS])
const DEFAULTS_FIELDS = new Map([VERIFY_ROUNDS])

/** What to tell someone who wrote this key or value of bullswarm's format v2, or null if it is not one. */
export function olderFormatMessage(parent: Path, key: string, value: unknown): string | null {
  if (parent.length === 0 && key === 'schemaVersion' && typeof value === 'string' && /\.v2$/i.test(value))
    return `This is a v2 program, and only v3 runs. Rewrite its actions as "steps", and set "schemaVersion" to ${PROGRAM_VERSION}. "paceline workflow plan contract" prints the format.`
  const fix = fieldsOf(parent)?.get(key)
  return fix ? `"${key}" belongs to v2 programs. ${fix}` : null
}

function fieldsOf(parent: Path): Map<string, string> | null {
  if (parent.length === 0) return PROGRAM_FIELDS
  if (parent.length === 1) return parent[0] === 'defaults' ? DEFAULTS_FIELDS : STEP_FIELDS
  return parent.length === 2 && parent[0] === 'steps' ? STEP_FIELDS : null
}
