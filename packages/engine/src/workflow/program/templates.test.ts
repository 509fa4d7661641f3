import { readdirSync, readFileSync } from 'node:fs'
import { load } from 'js-yaml'
import { describe, expect, it } from 'vitest'
import { programContract, programJsonSchema, readFragment, readProgram, templates, valueProblems } from '.'
import { accepted, check, problems, specs, step } from './testing/programs'

const root = new URL('../../../../../', import.meta.url)
const file = (path: string) => readFileSync(new URL(path, root), 'utf8')

describe('the examples', () => {
  it('are what `npm run examples` last copied', () => {
    const names = readdirSync(new URL('examples', root)).filter((name) => name.endsWith('.yaml'))
    expect(Object.fromEntries(templates.map(({ id, source }) => [`${id}.yaml`, source]))).toEqual(
      Object.fromEntries(names.map((name) => [name, file(`examples/${name}`)])),
    )
    expect(JSON.parse(file('examples/program.schema.json'))).toEqual(programJsonSchema())
  })

  it.each([
    ...templates.map(({ id, source }) => [id, source]),
    ['the contract’s', programContract.split('EXAMPLE\n')[1]],
    ['the manual’s', /```yaml\n(.*?)```/s.exec(file('docs/programs.md'))?.[1]],
  ])('pass both validation and the editors’ schema: %s', (_, source = '') => {
    expect(problems(readProgram(source))).toEqual([])
    expect(valueProblems(programJsonSchema(), load(source))).toEqual([])
  })

  it('have a schema that catches mistakes in an editor', () => {
    expect(valueProblems(programJsonSchema(), { steps: [step('A', { promt: 'p', retry: 2 })] })).toHaveLength(3)
  })
})

describe('plan it for me', () => {
  const source = templates.find(({ id }) => id === 'plan-it-for-me')?.source
  const schema = specs(source)[0]?.answer ?? {}

  it('takes an answer that can be added to its run', () => {
    const plan = {
      steps: [
        step('fix', { lane: 'build', dependsOn: ['approve-plan'], files: ['src/a.ts'], evidence: [check] }),
        step('ship', { dependsOn: ['ask'], deliverable: 'outward' }),
      ],
      loops: [{ id: 'green', steps: ['fix'], until: { step: 'fix', evidence: 'passed' }, maxRounds: 3 }],
      gates: [{ id: 'ask', dependsOn: ['green'] }],
    }
    const { nodes, defaults } = accepted(readProgram(source))
    expect(valueProblems(schema, { summary: 'Fix and ship.', ...plan })).toEqual([])
    expect(
      problems(readFragment(plan, { nodes: nodes.map((node) => ({ ...node, started: true })), defaults })),
    ).toEqual([])
  })

  it.each([
    { id: 'plan' },
    { id: 'Fix It' },
    { files: ['a'] },
    { lane: 'build', files: ['../a'] },
    { lane: 'chore', effort: 'high' },
    { lane: 'build', deliverable: 'report' },
    { title: 't' },
  ])('sends back a step with %j', (fields) =>
    expect(valueProblems(schema, { summary: 's', steps: [step('a', fields)] })).not.toEqual([]),
  )
})
