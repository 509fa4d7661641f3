import { Ajv, type Options } from 'ajv'
import { Ajv2019 } from 'ajv/dist/2019.js'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { isRecord } from '../measure'

const DIALECTS = { 'draft-07': Ajv, '2019-09': Ajv2019, '2020-12': Ajv2020 }
export type Dialect = keyof typeof DIALECTS

/** Null if `$schema` names none that is supported. With no `$schema`, a list under `items` marks the older form. */
export function dialectOf($schema: unknown, hasItemsList: boolean): Dialect | null {
  if ($schema === undefined) return hasItemsList ? '2019-09' : '2020-12'
  const name = /^https?:\/\/json-schema\.org\/(?:draft\/)?([\w-]+)\/schema#?$/.exec(
    typeof $schema === 'string' ? $schema : '',
  )?.[1]
  return name && Object.hasOwn(DIALECTS, name) ? (name as Dialect) : null
}

/** `spend` is told of work that grows with the value. */
export function createAjv(dialect: Dialect, options: Options, spend: (work: number) => void = () => {}): Ajv {
  const ajv = new DIALECTS[dialect]({
    strict: false,
    logger: false,
    validateFormats: false,
    ownProperties: true,
    inlineRefs: false,
    verbose: true,
    ...options,
  })
  // The built-in keyword compares every pair of items.
  ajv.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    errors: false,
    error: { message: 'must not have the same item twice' },
    validate: (isWanted: boolean, items: unknown[]) => {
      if (!isWanted) return true
      const texts = items.map(canonical)
      spend(texts.reduce((work, text) => work + 1 + text.length / 4, 0))
      return new Set(texts).size === texts.length
    },
  })
  // The built-in ones search a list for each value, and throw on an object with a key such as "valueOf".
  for (const keyword of ['enum', 'const'])
    ajv.removeKeyword(keyword).addKeyword({
      keyword,
      errors: false,
      compile: (given: unknown) => {
        const allowed = new Set((keyword === 'enum' && Array.isArray(given) ? given : [given]).map(canonical))
        return (value: unknown) => {
          const text = canonical(value)
          spend(text.length / 4)
          return allowed.has(text)
        }
      },
    })
  return ajv
}

function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`
  if (!isRecord(value)) return String(JSON.stringify(value))
  return `{${Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`
}
