import { _, type ErrorObject, type ValidateFunction } from 'ajv'
import { formatPath, type Path, printable, Refusal } from '../issues'
import { isRecord, measure } from '../measure'
import { createAjv } from './dialects'
import { MOST_PROBLEMS, mismatchOf, pathOf } from './mismatch'
import { compilePattern, stepsPerCharacter } from './patterns'
import { dialectOfAll, schemaProblems } from './problems'
import { type Subschema, subschemasOf } from './subschemas'

type Check = (value: unknown) => string[]

/** Work is counted in rough units of one keyword applied to one value, so a verdict never depends on the clock. */
const WORK = { base: 1_000_000, perByte: 8, forListingAll: 200_000, patternStepsPerUnit: 8 }
const WORK_KEYWORD = 'paceline:work'
const REMEMBERED_SCHEMAS = 100
const TOO_MUCH_WORK =
  'Checking the value against this schema takes too much work. Simplify the schema, or shorten the value.'

const checksByObject = new WeakMap<object, Check>()
const checksByText = new Map<string, Check>()

/** How a value differs from a JSON Schema, in a short list of sentences. Empty if it matches. */
export function valueProblems(schema: object, value: unknown): string[] {
  const check = checksByObject.get(schema) ?? checkFor(schema)
  checksByObject.set(schema, check)
  return check(value)
}

function checkFor(schema: object): Check {
  const problems = schemaProblems(schema).map((problem) => `The schema cannot be used. ${problem}`)
  if (problems.length > 0) return () => problems
  const text = JSON.stringify(schema)
  const check = checksByText.get(text) ?? createCheck(text)
  if (checksByText.size >= REMEMBERED_SCHEMAS) checksByText.clear()
  checksByText.set(text, check)
  return check
}

function createCheck(schemaText: string): Check {
  const validators = new Map<boolean, ValidateFunction>()
  let workLeft = 0
  const spend = (work: number): void => {
    workLeft -= work
    if (workLeft < 0) throw new Refusal(TOO_MUCH_WORK)
  }
  /** Null if the work ran out. */
  const errorsOf = (value: unknown, allErrors: boolean, work: number): ErrorObject[] | null => {
    const validate = validators.get(allErrors) ?? compile(JSON.parse(schemaText), allErrors, spend)
    validators.set(allErrors, validate)
    workLeft = work
    try {
      return validate(value) ? [] : (validate.errors ?? [])
    } catch (error) {
      if (error instanceof Refusal) return null
      throw error
    }
  }
  return (value) => {
    try {
      const bytes = measure(value, { bytes: Infinity, message: '' }, () => {})
      // Listing every mismatch of a large value is costly. Stopping at the first still gives the verdict.
      const errors =
        errorsOf(value, true, WORK.forListingAll) ?? errorsOf(value, false, WORK.base + WORK.perByte * bytes)
      return errors ? sentences(errors) : [TOO_MUCH_WORK]
    } catch (error) {
      return [`The value cannot be checked. ${printable(error instanceof Error ? error.message : String(error), 200)}`]
    }
  }
}

function sentences(errors: ErrorObject[]): string[] {
  const shown = errors
    .slice(0, MOST_PROBLEMS)
    .map((error) => `${formatPath(pathOf(error)) || 'The value'} ${mismatchOf(error)}`)
  const more = errors.length - shown.length
  return [...new Set(shown), ...(more > 0 ? [`There are ${more} more.`] : [])]
}

function compile(root: Record<string, unknown>, allErrors: boolean, spend: (work: number) => void): ValidateFunction {
  const { all } = subschemasOf(root, () => {})
  const dialect = dialectOfAll(root, all)
  for (const subschema of all.values()) prepare(subschema)
  const regExp = (source: string): { test(text: string): boolean; toString(): string } => {
    const { matcher, instructions } = compilePattern(source)
    const workPerCharacter = stepsPerCharacter(source, instructions) / WORK.patternStepsPerUnit
    return {
      test: (text) => {
        spend(1 + text.length * workPerCharacter)
        return matcher?.test(text) ?? false
      },
      // Ajv tells patterns apart by this.
      toString: () => source,
    }
  }
  const options = {
    allErrors,
    meta: false,
    validateSchema: false,
    code: { regExp: Object.assign(regExp, { code: 'linearRegExp' }), optimize: false },
  }
  const ajv = createAjv(dialect, options, spend)
  const spendOn = (weight: number, data: unknown, errorsCopied: number): void =>
    spend(weight + sizeOf(data) + errorsCopied / 64)
  ajv.addKeyword({
    keyword: WORK_KEYWORD,
    before: '$comment',
    trackErrors: true,
    code: ({ gen, schema, data, errsCount, parentSchema }) => {
      // After a failed reference, Ajv copies all the errors that it has so far.
      const errorsCopied = '$ref' in parentSchema ? errsCount : 0
      gen.code(_`${gen.scopeValue('func', { ref: spendOn })}(${schema}, ${data}, ${errorsCopied})`)
    },
  })
  return ajv.compile(root)
}

function sizeOf(data: unknown): number {
  if (typeof data === 'string') return data.length / 32
  if (Array.isArray(data)) return data.length
  return isRecord(data) ? 2 * Object.keys(data).length : 0
}

/** Makes a subschema count its work, and removes what would make Ajv resolve or run it in a way of its own. */
function prepare({ schema, childCount, referred }: Subschema): void {
  for (const keyword of ['$schema', '$id', 'id', '$anchor', '$dynamicAnchor', '$recursiveAnchor', '$async'])
    delete schema[keyword]
  if (schema.nullable !== true || schema.type === undefined) delete schema.nullable
  if (referred) schema.$ref = pointerTo(referred)
  const listed = [schema.required, schema.dependentRequired, schema.dependencies]
  schema[WORK_KEYWORD] = 1 + childCount + JSON.stringify(listed).length / 64
}

function pointerTo(path: Path): string {
  return [
    '#',
    ...path.map((part) => encodeURIComponent(String(part).replaceAll('~', '~0').replaceAll('/', '~1'))),
  ].join('/')
}
