import { type FragmentResult, type ProgramResult, readProgram } from '..'

export const step = (id: string, fields: object = {}) => ({ id, prompt: `Do ${id}.`, ...fields })
export const check = { type: 'command', cmd: 'npm test' }
export const verdict = { type: 'object', required: ['ok'], properties: { ok: { type: 'boolean' } } }

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index))
}

export function accepted<Result extends ProgramResult | FragmentResult>(result: Result) {
  if (!result.ok) throw new Error(`Refused: ${JSON.stringify(result.issues)}`)
  return result as Extract<Result, { ok: true }>
}

export function problems(result: ProgramResult | FragmentResult): string[] {
  return result.ok ? [] : result.issues.map(({ path, message }) => `${path}: ${message}`)
}

export function specs(...args: Parameters<typeof readProgram>) {
  return accepted(readProgram(...args)).nodes.flatMap((node) => (node.kind === 'step' ? [node.spec] : []))
}
