import { readFile, stat } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { counted, describeEvidence, type Evidence, oneLine } from '@paceline/engine/rules'
import { z } from 'zod'
import { parseJson } from '../providers/parse-json'
import { checkInputs, type Scripts } from './check-inputs'

const MAX_TEST_FILES = 5000
const MAX_READ_BYTES = 1024 * 1024
const NAMED_FILES = 5

const SOURCE_FILE = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|swift|php|exs|sh)$/
const TEST_PATH = /(^|\/)(tests?|specs?|__tests__)(\/|\.\w+$)|(^|\/)test_[^/]*$|[._-](test|spec)\.\w+$|Tests?\.\w+$/
const TEST_CASE =
  /^[ \t]*([xf]?(it|test)(\.\w+)*( ?\(|`| ['"])|(async )?def test|func [Tt]est|(public )?function test|#\[(\w+::)?test\b|@Test\b|\[(Fact|Test|Theory)\])/gm
const SKIP_MARKER =
  /\b(it|test|describe|suite)(\.\w+)?\.(skip|only|todo|fixme)|^[ \t]*(x(it|test|describe)|fit|fdescribe)[ (]|\b(skip|only): ?true|pytest\.(mark\.)?(skip|xfail)|unittest\.skip|\bt\.[Ss]kip|#\[ignore|@(Disabled|Ignore)\b/gm

const countsSchema = z.object({ cases: z.number(), skips: z.number() })
type Counts = z.infer<typeof countsSchema>
const scriptsSchema = z.record(z.string(), z.string())

export const surveySchema = z.object({
  tests: z.array(z.tuple([z.string(), countsSchema])),
  scripts: scriptsSchema,
})
/** What is kept of the tests and scripts before a step, because their text may be in no commit. */
export type Survey = z.infer<typeof surveySchema>

/** Null if there is no such file. One that is too large counts as empty. */
async function textOf(path: string): Promise<string | null> {
  const stats = await stat(path).catch(() => null)
  if (!stats?.isFile()) return null
  return stats.size > MAX_READ_BYTES ? '' : readFile(path, 'utf8').catch(() => '')
}

const isTest = (path: string): boolean => SOURCE_FILE.test(path) && TEST_PATH.test(path)

export async function takeSurvey(root: string, paths: string[]): Promise<Survey> {
  const tests: Survey['tests'] = []
  for (const path of paths.filter(isTest).slice(0, MAX_TEST_FILES)) {
    const text = await textOf(join(root, path))
    if (text === null) continue
    tests.push([path, { cases: text.match(TEST_CASE)?.length ?? 0, skips: text.match(SKIP_MARKER)?.length ?? 0 }])
  }
  const manifest = parseJson(
    z.object({ scripts: scriptsSchema }),
    (await textOf(join(root, 'package.json')))?.trim() ?? '',
  )
  return { tests, scripts: manifest?.scripts ?? {} }
}

/** A heuristic: signs that a step made its checks easier to pass. `changed` is every path that it changed. */
export async function findConcerns(
  root: string,
  before: Survey,
  changed: string[],
  evidence: Evidence[],
): Promise<string[]> {
  const after = await takeSurvey(root, changed)
  const paths = new Set(changed)
  const earlier = new Map(before.tests.filter(([path]) => paths.has(path)))
  return [
    ...testConcerns(earlier, new Map(after.tests)),
    ...evidence.flatMap((check) => inputConcerns(check, paths, before.scripts, after.scripts)),
  ]
}

function named(paths: string[]): string {
  const rest = paths.length - NAMED_FILES
  return paths.slice(0, NAMED_FILES).join(', ') + (rest > 0 ? ` and ${rest} more` : '')
}

/** It goes by totals, so that renaming a file or moving a case to another is no concern. */
function testConcerns(before: Map<string, Counts>, after: Map<string, Counts>): string[] {
  const paths = [...new Set([...before.keys(), ...after.keys()])]
  const rise = (key: keyof Counts, path: string): number =>
    (after.get(path)?.[key] ?? 0) - (before.get(path)?.[key] ?? 0)
  const total = (key: keyof Counts, among: string[]): number => among.reduce((sum, path) => sum + rise(key, path), 0)
  const added = paths.filter((path) => !before.has(path))
  const addedNames = new Set(added.map((path) => posix.basename(path)))
  const addedCounts = new Set(added.map((path) => after.get(path)?.cases))
  const wasMoved = (path: string): boolean =>
    addedNames.has(posix.basename(path)) || addedCounts.has(before.get(path)?.cases)
  const deleted = new Set(paths.filter((path) => !after.has(path) && !wasMoved(path)))
  const kept = paths.filter((path) => !deleted.has(path))
  const [lostCases, newSkips] = [-total('cases', kept), total('skips', kept)]

  const concerns: string[] = []
  if (deleted.size > 0) concerns.push(`It deleted ${counted(deleted.size, 'test file')}: ${named([...deleted])}.`)
  if (lostCases > 0) {
    const files = kept.filter((path) => rise('cases', path) < 0)
    concerns.push(`It removed ${counted(lostCases, 'test case')} from ${named(files)}.`)
  }
  if (newSkips > 0) {
    const files = kept.filter((path) => rise('skips', path) > 0)
    concerns.push(`It added ${counted(newSkips, 'skip or only marker')} to ${named(files)}.`)
  }
  return concerns
}

function inputConcerns(check: Evidence, changed: Set<string>, before: Scripts, after: Scripts): string[] {
  const { files, scripts } = checkInputs(check, before)
  const inputs = [...files].filter((path) => changed.has(path))
  for (const name of changed.has('package.json') ? scripts : []) {
    if (before[name] !== after[name]) inputs.push(`the script "${name}" in package.json`)
  }
  if (inputs.length === 0) return []
  return [`It changed ${named(inputs)}, which the check \`${oneLine(describeEvidence(check), 100)}\` relies on.`]
}
