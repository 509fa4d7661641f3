import { describe, expect, it } from 'vitest'
import { describeIssue, readProgram } from '.'
import { accepted, check, problems, specs, step, times, verdict } from './testing/programs'

const one = (fields: object) => ({ steps: [step('a', fields)] })
const loop = (id: string, steps: string[], until: object = { step: steps[0], evidence: 'passed' }) => ({
  id,
  steps,
  until,
  maxRounds: 2,
})
const built = (id: string, fields: object = {}) => step(id, { lane: 'build', ...fields })

describe('a sound program', () => {
  it('gets every default', () => {
    const unfiltered = { use: [], avoid: [] }
    expect(accepted(readProgram(one({}))).nodes).toEqual([
      {
        id: 'a',
        kind: 'step',
        dependsOn: [],
        prompt: 'Do a.',
        takesDefaultChecks: false,
        spec: {
          label: 'a',
          phase: null,
          lane: 'analyze',
          effort: 'medium',
          reasoning: null,
          model: null,
          route: { pools: unfiltered, providers: unfiltered, independentOf: [] },
          deliverable: { type: 'report', paths: [] },
          files: [],
          evidence: [],
          answer: null,
          blindTo: [],
          timeBoxMinutes: null,
          retry: 1,
          timeoutSec: null,
        },
      },
    ])
  })

  it('takes a step’s own value over the defaults, and keeps a chore low', () => {
    const defaults = { lane: 'build', effort: 'high', retry: 0, timeBox: 30 }
    const steps = [
      step('a'),
      step('b', { lane: 'chore' }),
      step('c', { lane: 'analyze', retry: 1, timeBox: 0, answer: verdict }),
    ]
    expect(specs({ schemaVersion: 'bullswarm.workflow.program.v3', defaults, steps })).toMatchObject([
      { lane: 'build', effort: 'high', retry: 0, timeBoxMinutes: 30, deliverable: { type: 'files' } },
      { effort: 'low' },
      { retry: 1, timeBoxMinutes: null, deliverable: { type: 'none' } },
    ])
  })

  it('leaves the project’s checks only to writers with no evidence key', () => {
    const steps = [built('a'), built('b', { evidence: [] }), built('c', { evidence: [check] })]
    expect(accepted(readProgram({ steps })).nodes.map((node) => node.takesDefaultChecks)).toEqual([true, false, false])
  })

  it('gives each path one spelling', () => {
    const evidence = [
      { type: 'schema', file: './out.jsonl', schema: 'a//s.json' },
      { type: 'schema', file: '$output', schema: 's' },
    ]
    expect(specs(one({ lane: 'build', files: ['./a', 'a', 'x/../app/[id].ts'], evidence }))[0]).toMatchObject({
      files: ['a', 'app/[id].ts'],
      evidence: [
        { file: 'out.jsonl', schema: 'a/s.json', format: 'jsonl', timeoutSec: 120 },
        { file: '$output', format: 'json' },
      ],
    })
  })

  it('applies launch flags where a step sets nothing of its own', () => {
    const own = { model: 'own', reasoning: 'max', route: { pools: { use: ['Grok'] } } }
    const program = { defaults: { reasoning: 'low' }, steps: [step('a'), step('b', own)] }
    const flags = { pool: 'Codex', model: 'm', reasoning: 'high' } as const
    expect(specs(program, flags)).toMatchObject([
      { model: 'm', reasoning: 'high', route: { pools: { use: ['codex'] } } },
      { model: 'own', reasoning: 'max', route: { pools: { use: ['grok'] } } },
    ])
    expect(accepted(readProgram(program, flags)).defaults).toEqual({ ...flags, pool: 'codex' })
    expect(accepted(readProgram(program)).defaults).toEqual({ reasoning: 'low' })
    expect(problems(readProgram(program, { model: '--yolo' }))).toEqual([
      expect.stringMatching(/^--model: .*no hyphen first/),
    ])
    expect(problems(readProgram(one({ route: { pools: { avoid: ['codex'] } } }), flags))).toEqual([
      expect.stringContaining('launched on that pool'),
    ])
  })

  it('lists steps, gates and then loops, and counts a loop’s steps as ancestors', () => {
    const answer = { $ref: '#/$defs/v', $defs: { v: verdict } }
    const { nodes } = accepted(
      readProgram({
        loops: [loop('l', ['a'])],
        gates: [{ id: 'g', dependsOn: ['l'], when: { step: 'a', field: 'ok' } }],
        steps: [
          built('a', { answer }),
          step('b', { dependsOn: ['g'], blindTo: ['a'], route: { independentOf: ['a'] } }),
        ],
      }),
    )
    expect(nodes.map(({ id }) => id)).toEqual(['a', 'b', 'g', 'l'])
    expect(nodes[2]?.spec).toEqual({ when: { step: 'a', field: 'ok', equals: true }, note: null })
  })

  it('may be a chain of 2,000 steps, written last step first', () => {
    const steps = times(2000, (n) => step(`s${n}`, n < 1999 ? { dependsOn: [`s${n + 1}`], blindTo: ['s1999'] } : {}))
    expect(accepted(readProgram({ steps })).nodes).toHaveLength(2000)
  })

  it('places a finding of the server', () => {
    const { issueAt } = accepted(readProgram('steps:\n  - id: a\n    prompt: p\n    model: m\n'))
    expect(describeIssue(issueAt('a', 'model', 'No pool lists it.'))).toBe(
      'steps[0].model (line 4, column 5): No pool lists it.',
    )
    expect(issueAt('a', 'route', 'No.')).toMatchObject({ path: 'steps[0].route', line: 2 })
  })
})

describe('a broken program', () => {
  const gated = (fields: object, when: object, dependsOn = ['a']) => ({
    ...one(fields),
    gates: [{ id: 'g', dependsOn, when }],
  })
  const ok = { step: 'a', field: 'ok' }

  it.each<[object, RegExp]>([
    [{}, /^steps: "steps" is missing/],
    [{ steps: [] }, /^steps: .*is empty/],
    [{ ...one({}), schemaVersion: 'bullswarm.workflow.program.v2' }, /^schemaVersion: This is a v2 program/],
    [{ ...one({}), schemaVersion: 'v4' }, /^schemaVersion: .*must be paceline/],
    [{ ...one({}), defaults: { verifyRounds: 2 } }, /^defaults.verifyRounds: .*v2 programs. Use a loop/],
    [one({ ownedFiles: [] }), /ownedFiles: .*v2 programs. Use "files"/],
    [one({ depends_on: [] }), /depends_on: .*Did you mean "dependsOn"/],
    [one({ constructor: 1 }), /constructor: .*unknown/],
    [one({ dependsOn: 'b' }), /dependsOn: .*must be a list/],
    [one({ id: 'A b' }), /id: .*lower-case/],
    [one({ prompt: ' \n' }), /prompt: .*is empty/],
    [one({ prompt: 42 }), /prompt: .*must be text/],
    [one({ prompt: 'a\0' }), /prompt: .*NUL/],
    [one({ answer: { title: '\ud800' } }), /answer.title: .*broken character/],
    [one({ label: 'a\nb' }), /label: .*one line/],
    [one({ lane: 'biuld', files: ['a'] }), /lane: .*analyze, build or chore, not "biuld"/],
    [one({ retry: 2 }), /retry: .*0 or 1/],
    [one({ timeBox: 241 }), /timeBox: .*0 to 240/],
    [one({ model: '--dangerous' }), /model: .*no hyphen first/],
    [one({ evidence: times(6, () => check) }), /evidence: .*limit is 5/],
    [one({ evidence: [{ ...check, timeoutSec: 7201 }] }), /evidence\[0\].timeoutSec: .*1 to 7200/],
    [one({ lane: 'chore', effort: 'high' }), /effort: A chore/],
    [one({ files: ['a'] }), /files: An analyze step/],
    [one({ deliverable: 'files' }), /deliverable: .*analyze lane/],
    [one({ lane: 'build', deliverable: 'outward' }), /deliverable: .*build lane/],
    [one({ lane: 'build', deliverable: 'data' }), /deliverable: .*needs paths/],
    [one({ lane: 'build', deliverable: { type: 'media', paths: ['/a'] } }), /paths\[0\]: .*leaves the workspace/],
    [one({ lane: 'build', files: ['a/../../b'] }), /files\[0\]: .*leaves the workspace/],
    [one({ lane: 'build', files: ['src/*.ts'] }), /files\[0\]: .*pattern/],
    [one({ lane: 'build', files: ['src/'] }), /files\[0\]: .*folder/],
    [one({ evidence: [{ type: 'schema', file: 'a', schema: '~/s' }] }), /schema: .*leaves the workspace/],
    [one({ route: { providers: { use: ['Codex'], avoid: ['codex'] } } }), /avoid\[0\]: .*both used and avoided/],
    [one({ answer: { $ref: 'other.json' } }), /answer.\$ref: .*not local/],
    [{ ...one({}), gates: [{ id: 'a' }] }, /^gates\[0\].id: .*already used by steps\[0\]/],
    [{ steps: [step('build'), step('b', { dependsOn: ['biuld'] })] }, /dependsOn\[0\]: .*Did you mean "build"/],
    [one({ dependsOn: ['a'] }), /cycle: a -> a/],
    [
      { steps: [built('a', { dependsOn: ['b'] }), step('b', { dependsOn: ['l'] })], loops: [loop('l', ['a'])] },
      /cycle: a -> b -> l -> a/,
    ],
    [
      { steps: [built('a'), step('b', { dependsOn: ['a'] })], loops: [loop('l', ['a'])] },
      /^steps\[1\].dependsOn\[0\]: .*inside the loop "l"/,
    ],
    [
      { steps: [built('a')], loops: [loop('l', ['a']), loop('m', ['a'])] },
      /^loops\[1\].steps\[0\]: .*already in the loop "l"/,
    ],
    [{ steps: [built('a')], gates: [{ id: 'g' }], loops: [loop('l', ['a', 'g'])] }, /steps\[1\]: "g" is a gate/],
    [
      { steps: [built('a'), built('b')], loops: [loop('l', ['a'], { step: 'b', evidence: 'passed' })] },
      /until.step: .*not in this loop/,
    ],
    [{ steps: [built('a')], loops: [{ ...loop('l', ['a']), maxRounds: 6 }] }, /maxRounds: .*1 to 5/],
    [{ steps: [built('a', { evidence: [] })], loops: [loop('l', ['a'])] }, /until.evidence: .*no checks/],
    [gated({}, ok), /when.field: .*no answer/],
    [gated({ answer: verdict }, { step: 'a', field: 'OK' }), /when.field: .*Did you mean "ok"/],
    [gated({ answer: { ...verdict, required: [] } }, ok), /when.field: .*Add it to "required"/],
    [gated({ answer: { ...verdict, properties: { ok: { type: 'string' } } } }, ok), /when.field: .*not a boolean/],
    [gated({ answer: verdict }, ok, []), /when.step: .*not an ancestor/],
    [gated({ answer: verdict }, { ...ok, evidence: 'passed' }), /when: A condition is either/],
    [{ steps: [step('a'), step('b', { blindTo: ['a'] })] }, /blindTo\[0\]: .*not an ancestor/],
    [one({ route: { independentOf: ['a'] } }), /independentOf\[0\]: .*not an ancestor/],
  ])('%j gets only %s', (program, expected) => {
    expect(problems(readProgram(program))).toEqual([expect.stringMatching(expected)])
  })

  it('gets all its problems at once, in the order of its lines', () => {
    const result = readProgram(`steps:
  - id: a
    prompt: p
    lane: nope
    dependsOn: [b, ghost]
  - id: b
    prompt: p
    prompt: q
    dependsOn:
      - a
    efort: low
`)
    expect(!result.ok && result.issues.map(({ path, line, column }) => [path, line, column])).toEqual([
      ['steps[0].lane', 4, 5],
      ['steps[0].dependsOn[0]', 5, 17],
      ['steps[0].dependsOn[1]', 5, 20],
      ['steps[1].prompt', 8, 5],
      ['steps[1].efort', 11, 5],
    ])
  })
})
