import { type Path, quoted, Refusal, type Report } from '../issues'
import { isRecord } from '../measure'

export type Subschema = {
  schema: Record<string, unknown>
  path: Path
  /** The schemas that it applies to the same value, not to a part of it. */
  inPlace: object[]
  childCount: number
  /** What its `$ref` leads to. */
  referred: Path | null
}

const MOST_SUBSCHEMAS = 2000
const TOO_MANY_PARTS = `The schema has more than ${MOST_SUBSCHEMAS} parts, which is the limit. Simplify it.`
const IN_PLACE = new Set(['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else', 'dependentSchemas', 'dependencies'])
const NAMED = new Set(['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas', 'dependencies'])
const HOLDING = new Set([
  ...IN_PLACE,
  ...NAMED,
  'items',
  'prefixItems',
  'additionalItems',
  'unevaluatedItems',
  'contains',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
])

export function followPointer(root: object, reference: string): { schema: unknown; path: Path } | null {
  if (reference !== '#' && !reference.startsWith('#/')) return null
  const path: Path[number][] = []
  let schema: unknown = root
  for (const part of reference.split('/').slice(1)) {
    const key = decoded(part)
    if (key === null || typeof schema !== 'object' || schema === null || !Object.hasOwn(schema, key)) return null
    path.push(Array.isArray(schema) ? Number(key) : key)
    schema = Reflect.get(schema, key)
  }
  return { schema, path }
}

function decoded(part: string): string | null {
  try {
    return decodeURIComponent(part).replaceAll('~1', '/').replaceAll('~0', '~')
  } catch {
    return null
  }
}

/** Every schema within a schema, the root first. `strays` are those that only a `$ref` leads to. */
export function subschemasOf(
  root: Record<string, unknown>,
  report: Report,
): { all: Map<object, Subschema>; strays: Subschema[] } {
  const all = new Map<object, Subschema>()
  const anchors = new Map<string, { schema: unknown; path: Path }>()
  const strays: Subschema[] = []
  let parts = 1

  function visit(schema: Record<string, unknown>, path: Path, hasOwnBase: boolean): Subschema {
    const found: Subschema = { schema, path, inPlace: [], childCount: 0, referred: null }
    all.set(schema, found)
    const { $id, $anchor } = schema
    const isRebased = hasOwnBase || (path.length > 0 && typeof $id === 'string' && !$id.startsWith('#'))
    if (isRebased && '$ref' in schema)
      report(
        [...path, '$ref'],
        'A "$ref" under an inner "$id" is not supported. Remove that "$id", and point from the root.',
      )
    if (typeof $anchor === 'string') anchors.set(`#${$anchor}`, found)
    if (typeof $id === 'string' && $id.startsWith('#')) anchors.set($id, found)
    for (const [keyword, held] of Object.entries(schema)) {
      if (!HOLDING.has(keyword)) continue
      for (const [child, at] of childrenOf(keyword, held)) {
        found.childCount++
        if (++parts > MOST_SUBSCHEMAS) throw new Refusal(TOO_MANY_PARTS)
        if (!isRecord(child)) continue
        if (IN_PLACE.has(keyword)) found.inPlace.push(child)
        if (!all.has(child)) visit(child, [...path, ...at], isRebased)
      }
    }
    return found
  }

  visit(root, [], false)
  for (const found of all.values()) {
    const { $ref } = found.schema
    if (typeof $ref !== 'string') continue
    const target = followPointer(root, $ref) ?? anchors.get($ref)
    if (target && (isRecord(target.schema) || typeof target.schema === 'boolean')) {
      found.referred = target.path
      if (!isRecord(target.schema)) continue
      found.inPlace.push(target.schema)
      if (all.has(target.schema)) continue
      if (++parts > MOST_SUBSCHEMAS) throw new Refusal(TOO_MANY_PARTS)
      strays.push(visit(target.schema, target.path, false))
    } else {
      const problem = $ref.startsWith('#')
        ? 'leads to no schema. Correct it'
        : 'is not local, and nothing is fetched. Copy that schema in'
      report([...found.path, '$ref'], `The reference ${quoted($ref)} ${problem}, as in "#/$defs/name".`)
    }
  }
  return { all, strays }
}

function childrenOf(keyword: string, held: unknown): [unknown, Path][] {
  if (Array.isArray(held)) return held.map((child, index) => [child, [keyword, index]])
  if (NAMED.has(keyword) && isRecord(held)) return Object.entries(held).map(([name, child]) => [child, [keyword, name]])
  return [[held, [keyword]]]
}
