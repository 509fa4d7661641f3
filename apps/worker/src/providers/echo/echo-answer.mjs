// What the simulated agent answers when its step has a schema and no directive says how.

/** @typedef {Record<string, any>} Schema */

const MAX_DEPTH = 12

const PLAN = [
  {
    id: 'make-change',
    lane: 'build',
    prompt: 'Make the change that the goal asks for.',
    evidence: [{ type: 'command', cmd: 'test -s simulated-change.md' }],
  },
  { id: 'review-change', dependsOn: ['make-change'], prompt: 'Review the change, and report what you find.' },
]

/** @param {Schema | undefined} item @param {string} name */
const holdsSteps = (item, name) =>
  item?.properties ? 'prompt' in item.properties : name === 'steps' && (item?.type ?? 'object') === 'object'

/** @param {Schema | undefined} item */
function planFor(item) {
  /** @param {[string, unknown]} field */
  const isAllowed = ([key]) => item?.additionalProperties !== false || key in (item.properties ?? {})
  return PLAN.map((step) => Object.fromEntries(Object.entries(step).filter(isAllowed)))
}

/** @param {string} brief @returns {Schema | null} */
export function answerSchemaIn(brief) {
  const section = brief.split(/^## Answer\r?$/m)[1]
  try {
    return JSON.parse(section?.match(/^(`{3,})json\r?\n(.*?)^\1/ms)?.[2] ?? '')
  } catch {
    return null
  }
}

/**
 * A value for the common keywords. It does not try to satisfy patterns or formats.
 * @param {Schema} root
 * @returns {unknown}
 */
export function simulatedAnswer(root) {
  /** @param {Schema} schema @param {string} name @param {number} depth @returns {unknown} */
  function sample(schema, name, depth) {
    if (depth > MAX_DEPTH || typeof schema !== 'object') return null
    if (schema.$ref) {
      const keys = String(schema.$ref).split('/').slice(1)
      return sample(
        keys.reduce((part, key) => part?.[key], root),
        name,
        depth + 1,
      )
    }
    if ('const' in schema) return schema.const
    if (schema.enum) return schema.enum[0]
    const [variant] = schema.anyOf ?? schema.oneOf ?? schema.allOf ?? []
    if (variant && !schema.type) return sample(variant, name, depth + 1)
    switch ([schema.type ?? (schema.properties ? 'object' : 'string')].flat()[0]) {
      case 'boolean':
        return true
      case 'integer':
      case 'number':
        return Math.min(schema.minimum ?? (schema.exclusiveMinimum ?? 0) + 1, schema.maximum ?? Infinity)
      case 'string':
        return `Simulated ${name}`.padEnd(schema.minLength ?? 0, '.').slice(0, schema.maxLength)
      case 'array': {
        if ((name === 'steps' || depth === 0) && holdsSteps(schema.items, name)) return planFor(schema.items)
        const length = Math.min(schema.minItems || 1, schema.maxItems ?? Infinity)
        return Array.from({ length }, (_, index) => sample(schema.items ?? {}, `${name} ${index + 1}`, depth + 1))
      }
      case 'object': {
        /** @type {string[]} */
        const keys = schema.required ?? Object.keys(schema.properties ?? {})
        return Object.fromEntries(keys.map((key) => [key, sample(schema.properties?.[key] ?? {}, key, depth + 1)]))
      }
      default:
        return null
    }
  }
  return sample(root, 'answer', 0)
}
