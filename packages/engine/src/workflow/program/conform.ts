import { z } from 'zod'
import { listed, type Path, quoted, type Report } from './issues'
import { isRecord } from './measure'
import { nearest } from './nearest'
import { NO_COMMENTS, type Source } from './source'
import { olderFormatMessage } from './version-2'

/** The sound parts of what was written. `undefined` was left out; `null` is wrong, and has been reported. */
export type Sound<T> = T extends (infer Item)[]
  ? (Sound<Item> | null)[]
  : T extends object
    ? { [Key in keyof T]?: Sound<T[Key]> | null }
    : T

export type Reading = { source: Source; report: Report }

/** Parses part by part, where zod alone gives all or nothing, so that one mistake does not hide the others. */
export function conform<Format extends z.ZodType>(
  format: Format,
  value: unknown,
  path: Path,
  reading: Reading,
): Sound<z.output<Format>> | null {
  return conformPart(format, value, path, reading) as Sound<z.output<Format>> | null
}

function conformPart(format: z.core.$ZodType, value: unknown, path: Path, reading: Reading): unknown {
  const refuse = (predicate: string): null => {
    reading.report(path, `${subject(path)} ${predicate}`)
    return null
  }
  if (format instanceof z.ZodString) {
    const typed = typeof value === 'number' || typeof value === 'boolean' ? reading.source.plainTextAt(path) : value
    return typeof typed === 'string' ? parsed(format, typed, refuse) : refuse('must be text. Put it in quotes.')
  }
  if (format instanceof z.ZodOptional) return conformPart(format.unwrap(), value, path, reading)
  if (format instanceof z.ZodEnum || format instanceof z.ZodLiteral) {
    const options: unknown[] = format instanceof z.ZodEnum ? format.options : [...format.values]
    if (options.includes(folded(value))) return folded(value)
    const found = typeof value === 'string' ? `, not ${quoted(value)}` : ''
    return refuse(`must be ${listed(options, 'or')}${found}.`)
  }
  if (format instanceof z.ZodArray) {
    if (!Array.isArray(value)) return refuse('must be a list. Put it in square brackets, even if it has one entry.')
    for (const check of format.def.checks ?? []) {
      if (check instanceof z.core.$ZodCheckMinLength && value.length === 0)
        return refuse('is empty. Give it at least one entry.')
      const most = check instanceof z.core.$ZodCheckMaxLength ? check._zod.def.maximum : Infinity
      if (value.length > most) refuse(`has ${value.length} entries, and the limit is ${most}. Remove or combine some.`)
    }
    return value.map((item, index) => conformPart(format.element, item, [...path, index], reading))
  }
  if (format instanceof z.ZodDiscriminatedUnion) {
    const options = format.options as z.ZodObject<{ type: z.ZodLiteral }>[]
    const option = options.find(({ shape }) => isRecord(value) && shape.type.value === folded(value.type))
    if (option) return conformPart(option, value, path, reading)
    const types = options.map(({ shape }) => shape.type.value)
    return refuse(`needs a "type" of ${listed(types, 'or')}, as in {"type": "command", "cmd": "npm test"}.`)
  }
  if (format instanceof z.ZodUnion) {
    const option = format.options.find((candidate) => candidate instanceof z.ZodObject === isRecord(value))
    if (option) return conformPart(option, value, path, reading)
  }
  if (format instanceof z.ZodObject) {
    if (isRecord(value)) return conformFields(format.shape, value, path, reading)
    return refuse(
      `must be an object, with keys such as ${listed(Object.keys(format.shape).slice(0, 2).map(quoted), 'and')}.`,
    )
  }
  if (format instanceof z.ZodRecord) {
    if (!isRecord(value)) return refuse('must be an object of keys and values, written in place.')
    if (format.valueType instanceof z.ZodUnknown) return value
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, conformPart(format.valueType, item, [...path, key], reading)]),
    )
  }
  return parsed(format, value, refuse)
}

function conformFields(shape: z.ZodRawShape, value: Record<string, unknown>, path: Path, reading: Reading): object {
  const fields: Record<string, unknown> = {}
  const known = Object.keys(shape)
  for (const key of Object.keys(value)) {
    const format = Object.hasOwn(shape, key) ? shape[key] : undefined
    const older = olderFormatMessage(path, key, value[key])
    if (older) reading.report([...path, key], older)
    else if (/^\/[/*]/.test(key)) reading.report([...path, key], NO_COMMENTS)
    else if (!format) {
      const meant = nearest(key, known)
      const fix = meant ? `Did you mean "${meant}"?` : `The keys here are ${listed(known, 'and')}.`
      reading.report([...path, key], `The key ${quoted(key)} is unknown. ${fix}`)
    }
    // YAML reads a key with nothing after it as null.
    else if (value[key] != null) fields[key] = conformPart(format, value[key], [...path, key], reading)
  }
  for (const key of known)
    if (fields[key] === undefined && !(shape[key] instanceof z.ZodOptional))
      reading.report([...path, key], `"${key}" is missing. Add it.`)
  return fields
}

function parsed(format: z.core.$ZodType, value: unknown, refuse: (predicate: string) => null): unknown {
  const result = z.safeParse(format, value)
  return result.success ? result.data : refuse(result.error.issues[0]?.message ?? 'is not valid.')
}

function folded(value: unknown): unknown {
  return typeof value === 'string' ? value.trim().toLowerCase() : value
}

function subject(path: Path): string {
  const name = path.findLast((part) => typeof part === 'string')
  if (name === undefined) return path.length > 0 ? 'This entry' : 'The program'
  return name === path.at(-1) ? quoted(name) : `This entry of ${quoted(name)}`
}
