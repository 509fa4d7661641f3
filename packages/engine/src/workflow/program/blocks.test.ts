import { describe, expect, it } from 'vitest'
import { readFragment, readProgram } from '.'
import { accepted, problems, step, times, verdict } from './testing/programs'

const until = (id: string) => ({ step: id, field: 'ok' })
const { nodes, defaults } = accepted(
  readProgram(
    {
      defaults: { effort: 'high' },
      steps: [
        step('done', { answer: verdict }),
        step('next', { dependsOn: ['done'] }),
        step('body', { answer: verdict }),
      ],
      loops: [{ id: 'loop', steps: ['body'], until: until('body'), maxRounds: 2 }],
    },
    { pool: 'codex' },
  ),
)
const run = { nodes: nodes.map((node) => ({ ...node, started: node.id === 'done' })), defaults }

describe('a fragment', () => {
  it('may be a bare list, and gets the run’s defaults and launch flags', () => {
    const added = accepted(readFragment('- id: new\n  prompt: p\n  dependsOn: [next]\n  blindTo: [done]', run))
    expect(added.nodes).toMatchObject([{ id: 'new', spec: { effort: 'high', route: { pools: { use: ['codex'] } } } }])
    expect(added.issueAt('new', 'prompt', 'No.')).toMatchObject({ path: '[0].prompt', line: 2 })
  })

  it('holds back unstarted nodes, and a loop through its steps', () => {
    const gates = [{ id: 'ask', dependsOn: ['done'], when: until('done') }]
    expect(accepted(readFragment({ gates, blocks: { ask: ['next', 'loop'] } }, run)).blocks).toEqual({
      ask: ['next', 'body'],
    })
    expect(run.nodes[1]?.dependsOn).toEqual(['done'])
  })

  const steps = [step('new', { answer: verdict })]
  it.each<[unknown, RegExp]>([
    [[], /nothing to add/],
    ['words', /A fragment is a list/],
    [[step('next')], /^\[0\].id: .*already used by a step of the run/],
    [[step('new', { dependsOn: ['body'] })], /inside the loop "loop"/],
    [{ steps, defaults: {} }, /^defaults: .*unknown/],
    [{ steps, blocks: { new: ['done'] } }, /^blocks.new\[0\]: .*already started/],
    [{ steps, blocks: { new: ['ghost'] } }, /unknown in this run/],
    [{ steps, blocks: { done: ['next'] } }, /^blocks.done: .*not in this fragment/],
    [
      { steps: [step('new', { dependsOn: ['next'] })], blocks: { new: ['next'] } },
      /^blocks.new\[0\]: .*cycle: next -> new -> next/,
    ],
    [{ steps, loops: [{ id: 'l', steps: ['new', 'next'], until: until('new'), maxRounds: 1 }] }, /only new steps/],
    [
      { steps, loops: [{ id: 'l', steps: ['new'], until: until('new'), maxRounds: 1 }], blocks: { new: ['next'] } },
      /^blocks.new\[0\]: .*inside the loop "l"/,
    ],
    [times(1998, (n) => step(`s${n}`)), /more than 2000 steps/],
  ])('is refused in case %#', (fragment, expected) => {
    expect(problems(readFragment(fragment, run))).toEqual([expect.stringMatching(expected)])
  })
})
