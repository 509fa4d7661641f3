import type { Ajv } from 'ajv'
import { formatPath, type Path, quoted, Refusal, type Report } from '../issues'
import { isRecord, measure } from '../measure'
import { createAjv, type Dialect, dialectOf } from './dialects'
import { MOST_PROBLEMS, mismatchOf, pathOf } from './mismatch'
import { compilePattern, type Pattern } from './patterns'
import { type Subschema, subschemasOf } from './subschemas'

export type SchemaProblem = { path: Path; message: string }

const SIZE_LIMIT = { bytes: 256 * 1024, message: 'The schema is over the limit of 256 KiB. Simplify it.' }
const MOST_APPLICATIONS = 10_000
const LONGEST_CHAIN = 100
/** For all the different patterns of a program, as compiling them takes time too. */
const MOST_PATTERN_WORK = 100_000
const WORK_PER = { pattern: 40, unicodeClass: 200 }
/** The time that Ajv takes to list every mistake grows with the square of their number. */
const LONGEST_FULLY_LISTED = 4 * 1024

const metaValidators = new Map<string, Ajv>()

/** Why a JSON Schema cannot be used. Empty if it can. */
export function schemaProblems(schema: unknown): string[] {
  return schemaChecker()(schema).map(({ path, message }) =>
    path.length > 0 ? `${formatPath(path)}: ${message}` : message,
  )
}

/** Checks the schemas of one program, each different one once. It generates no code for them, which is slow. */
export function schemaChecker(): (schema: unknown) => SchemaProblem[] {
  const known = new Map<string, SchemaProblem[]>()
  const patterns = new Map<string, Pattern>()
  let patternWork = 0

  function patternOf(source: string): Pattern {
    const seen = patterns.get(source)
    if (seen) return seen
    if (patternWork > MOST_PATTERN_WORK)
      throw new Refusal('There are too many different or large patterns to check quickly. Use fewer, or simpler ones.')
    const pattern = compilePattern(source)
    const unicodeClasses = source.match(/\\p/gi)?.length ?? 0
    patternWork +=
      Math.max(WORK_PER.pattern, pattern.instructions, source.length) + unicodeClasses * WORK_PER.unicodeClass
    patterns.set(source, pattern)
    return pattern
  }

  return (schema) => {
    if (!isRecord(schema)) return [{ path: [], message: 'A schema must be an object, such as {"type": "object"}.' }]
    const problems: SchemaProblem[] = []
    const report: Report = (path, message) => {
      if (problems.length < MOST_PROBLEMS) problems.push({ path, message })
    }
    try {
      measure(schema, SIZE_LIMIT, report)
      if (problems.length > 0) return problems
      const text = JSON.stringify(schema)
      const seen = known.get(text)
      if (seen) return seen
      known.set(text, problems)
      inspect(JSON.parse(text), patternOf, report)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      report(error.path, error.message)
    }
    return problems
  }
}

export function dialectOfAll(root: Record<string, unknown>, all: Map<object, Subschema>): Dialect {
  const dialect = dialectOf(
    root.$schema,
    [...all.values()].some(({ schema }) => Array.isArray(schema.items)),
  )
  if (dialect) return dialect
  throw new Refusal('"$schema" must name JSON Schema draft-07, 2019-09 or 2020-12. Change it, or leave it out.', [
    '$schema',
  ])
}

function inspect(root: Record<string, unknown>, patternOf: (source: string) => Pattern, report: Report): void {
  const { all, strays } = subschemasOf(root, report)
  const dialect = dialectOfAll(root, all)
  for (const { schema, path } of [{ schema: root, path: [] }, ...strays]) checkKeywords(schema, path, dialect, report)
  for (const { schema, path } of all.values()) {
    for (const keyword of ['$dynamicRef', '$recursiveRef'])
      if (keyword in schema) report([...path, keyword], `"${keyword}" is not supported. Use "$ref".`)
    if (Array.isArray(schema.enum) && schema.enum.length === 0)
      report([...path, 'enum'], '"enum" is empty, so nothing could match. List the allowed values.')
    const checkPattern = (source: string, at: Path): void => {
      const pattern = patternOf(source)
      if (!pattern.matcher) report([...path, ...at], `The pattern ${quoted(source)} ${pattern.problem}`)
    }
    if (typeof schema.pattern === 'string') checkPattern(schema.pattern, ['pattern'])
    if (isRecord(schema.patternProperties))
      for (const source of Object.keys(schema.patternProperties)) checkPattern(source, ['patternProperties', source])
  }
  checkExpansion(all)
}

function checkKeywords(schema: object, path: Path, dialect: Dialect, report: Report): void {
  const allErrors = JSON.stringify(schema).length <= LONGEST_FULLY_LISTED
  const key = `${dialect} ${allErrors}`
  const ajv = metaValidators.get(key) ?? createAjv(dialect, { allErrors, code: { optimize: false } })
  metaValidators.set(key, ajv)
  if (ajv.validate(ajv.defaultMeta() ?? {}, schema)) return
  // One mistake fails every branch of the meta-schema. The first says it best.
  const named = new Set<string>()
  for (const error of ajv.errors ?? []) {
    if (named.size === MOST_PROBLEMS) return
    if (named.has(error.instancePath)) continue
    named.add(error.instancePath)
    report([...path, ...pathOf(error)], `In a JSON Schema, this ${mismatchOf(error)}`)
  }
}

/** Refuses references that go round without reaching a part of the value, or that double at every hop. */
function checkExpansion(all: Map<object, Subschema>): void {
  const counts = new Map<object, number>()
  function applications(schema: object, hops: number): number {
    const { inPlace = [], path = [] } = all.get(schema) ?? {}
    if (hops > LONGEST_CHAIN)
      throw new Refusal(
        `The references here form a circle, or a chain of more than ${LONGEST_CHAIN}. Remove a "$ref".`,
        path,
      )
    const count = counts.get(schema) ?? inPlace.reduce((sum, child) => sum + applications(child, hops + 1), 1)
    if (count > MOST_APPLICATIONS)
      throw new Refusal(
        `The references here expand to more than ${MOST_APPLICATIONS} checks of one value. Simplify them.`,
        path,
      )
    counts.set(schema, count)
    return count
  }
  for (const schema of all.keys()) applications(schema, 0)
}
