import type { ErrorObject } from 'ajv'
import { type Path, printable, quoted } from '../issues'

export const MOST_PROBLEMS = 20

export function pathOf({ instancePath }: ErrorObject): Path {
  const parts = instancePath.split('/').slice(1)
  return parts.map((part) => (/^\d{1,9}$/.test(part) ? Number(part) : part.replaceAll('~1', '/').replaceAll('~0', '~')))
}

/** Finishes a sentence that begins with the name of the value. */
export function mismatchOf({ keyword, params, message, schema, data }: ErrorObject): string {
  const json = (value: unknown, length: number): string => printable(JSON.stringify(value) ?? 'nothing', length)
  switch (keyword) {
    case 'required':
      return `must have the field ${quoted(params.missingProperty)}.`
    case 'additionalProperties':
    case 'unevaluatedProperties':
      return `must not have the field ${quoted(params.additionalProperty ?? params.unevaluatedProperty)}.`
    case 'enum':
      return `must be one of ${json(schema, 200)}, not ${json(data, 60)}.`
    case 'const':
      return `must be ${json(schema, 200)}, not ${json(data, 60)}.`
    case 'type':
      return `must be of type ${[params.type].flat().join(' or ')}, not ${json(data, 60)}.`
    case 'false schema':
      return 'is not allowed.'
    default:
      return `${printable(message ?? 'does not match', 200).replace('NOT', 'not')}.`
  }
}
