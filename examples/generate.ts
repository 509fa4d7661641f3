// Writes the editors' schema, and the copy of the example programs that the product offers as templates.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { programJsonSchema, type Template } from '../packages/engine/src/workflow/program'

const EXAMPLES = new URL('.', import.meta.url)
const FIRST = ['fix-until-green', 'blind-review', 'draft-critique-approve-publish', 'find-then-check']

function templateOf(id: string): Template {
  const source = readFileSync(new URL(`${id}.yaml`, EXAMPLES), 'utf8')
  const header = (name: string): string => {
    const value = new RegExp(`^# ${name}: (.+)$`, 'm').exec(source)?.[1]
    if (!value) throw new Error(`examples/${id}.yaml needs a comment that begins "# ${name}: ".`)
    return value
  }
  return { id, title: header('Title'), description: header('Description'), goalHint: header('Goal'), source }
}

function write(path: string, value: unknown): void {
  writeFileSync(new URL(path, EXAMPLES), `${JSON.stringify(value, null, 2)}\n`)
}

const ids = readdirSync(EXAMPLES).flatMap((name) => /^(.+)\.yaml$/.exec(name)?.[1] ?? [])
write('../packages/engine/src/workflow/program/examples.json', [...new Set([...FIRST, ...ids])].map(templateOf))
write('program.schema.json', programJsonSchema())
