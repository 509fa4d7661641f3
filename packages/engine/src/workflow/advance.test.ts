import { describe, expect, it } from 'vitest'
import { drivenRun } from '../testing/driven-run'
import { facts, inMinutes, NOW } from '../testing/examples'
import { failure } from './verdict'

const task = (step = {}, chosen = {}) =>
  drivenRun({ steps: [{ id: 'a', lane: 'build', ...step }] }, { kind: 'task', onUsageLimit: 'ask', ...chosen })
const outward = { lane: 'analyze', deliverable: 'outward' }

it('takes a task from queued through running to completed, and starts nothing itself', () => {
  const run = task()
  expect(run.state).toMatchObject({ status: 'queued', nodes: [{ status: 'ready', attemptId: null }] })
  run.place()
  expect(run.state.status).toBe('running')
  expect(run.place()).toMatch(/no longer ready/)
  run.end()
  expect(run.state).toMatchObject({ status: 'completed', nodes: [{ status: 'passed', proof: 'finished · unproven' }] })
})

it("keeps a waiting step's place in the queue, and spends no retry on the wait", () => {
  const run = task()
  run.send({ type: 'hold-step', stepId: 'a', why: 'Busy.', until: inMinutes(5) })
  expect(run.state).toMatchObject({ status: 'waiting', nodes: [{ why: 'Busy.', readySince: NOW, retriesSpent: 0 }] })
})

it('blocks only the dependents of a failed step, and frees them when it is rerun', () => {
  const run = drivenRun({
    steps: [{ id: 'c', dependsOn: ['b'] }, { id: 'b', dependsOn: ['a'] }, { id: 'a' }, { id: 'd' }],
  })
  run.attempt(failure('context', 'Too long.'))
  expect([run.statuses(), run.needs()]).toEqual([
    { c: 'blocked', b: 'blocked', a: 'failed', d: 'ready' },
    ['step-failed a'],
  ])
  run.rerun()
  run.pass('a')
  expect([run.statuses(), run.needs()]).toEqual([{ c: 'pending', b: 'ready', a: 'passed', d: 'ready' }, []])
})

describe('the failure rule', () => {
  it.each([
    ['auth', 'only-other'],
    ['model', 'only-other'],
    ['provider', 'other'],
    ['process', 'other'],
    ['stalled', 'other'],
    ['interrupted', 'other'],
    ['not-produced', 'same'],
    ['failed-evidence', 'same'],
    ['schema', 'same'],
  ] as const)('retries %s once, on %s', (kind, mode) => {
    const run = task()
    expect(run.attempt(failure(kind, 'No.'))).toMatchObject({ status: 'ready', retry: { poolId: 'p', mode } })
    expect(run.attempt(failure(kind, 'No.'))).toMatchObject({ status: 'failed', failureKind: kind })
    expect([run.state.status, run.needs()]).toEqual(['failed', []])
  })

  it.each(['quota', 'billing', 'context', 'lost', 'timeout', 'permission'] as const)(
    'leaves %s to a person, with no retry spent',
    (kind) => {
      expect(task().attempt(failure(kind, 'No.', { resetsAt: inMinutes(9) }))).toMatchObject({
        status: 'failed',
        retriesSpent: 0,
        until: inMinutes(9),
      })
    },
  )

  it.each([
    ['wait', 'only-same'],
    ['move', 'other'],
  ])('can %s at a usage limit, with no retry spent, but never for an outward step', (onUsageLimit, mode) => {
    const limit = (minutes: number, step = {}) =>
      task(step, { onUsageLimit }).attempt(failure('quota', '', { resetsAt: inMinutes(minutes) }))
    expect(limit(60)).toMatchObject({ status: 'ready', retry: { mode }, retriesSpent: 0 })
    expect(limit(-1)).toMatchObject({ status: 'waiting', notBefore: inMinutes(1) })
    expect(limit(60, outward).status).toBe('failed')
  })

  it('waits for the reset when a person asks, and only after a usage limit', () => {
    const [limited, other] = [task(), task()]
    limited.attempt(failure('quota', ''))
    other.attempt(failure('context', ''))
    expect([limited.rerun('a', { waitForReset: true }), other.rerun('a', { waitForReset: true })]).toEqual([
      null,
      expect.stringContaining('no reset'),
    ])
    expect(limited.node()).toMatchObject({ status: 'ready', resumes: true, retry: { mode: 'only-same' } })
  })

  it('tries a throttled pool twice more, after 20 and 60 seconds, with no retry spent', () => {
    const run = task({ retry: 0 })
    const throttled = failure('throttle', 'Slow down.')
    expect(run.attempt(throttled)).toMatchObject({
      status: 'waiting',
      notBefore: inMinutes(1 / 3),
      retry: { mode: 'same' },
    })
    expect(run.attempt(throttled)).toMatchObject({ notBefore: inMinutes(1), retriesSpent: 0 })
    expect(run.attempt(throttled).status).toBe('failed')
  })

  it('uses a delay that the provider asks for only within two minutes', () => {
    const delayed = (retryAfterMs: number) => task().attempt(failure('throttle', '', { retryAfterMs })).notBefore
    expect([delayed(120_000), delayed(121_000)]).toEqual([inMinutes(2), inMinutes(1 / 3)])
  })

  it('does not retry with retries off, an outward step, or a check that could not run', () => {
    const first = (step: object, more = {}) => task(step).attempt(failure('failed-evidence', '', more)).status
    expect([first({ retry: 0 }), first(outward), first({}, { isFinal: true })]).toEqual(['failed', 'failed', 'failed'])
  })

  it('takes a question to a person, with no retry spent', () => {
    const run = task()
    expect(run.attempt(facts({ changes: null, response: '## Question\nWhich port?' }))).toMatchObject({
      why: 'The agent asks: Which port?',
      retriesSpent: 0,
    })
    expect([run.state.status, run.needs()]).toEqual(['waiting', ['question a']])
    run.send({ type: 'reply-to-step', stepId: 'a', text: '8080' })
    expect([run.node(), run.needs()]).toMatchObject([
      { status: 'ready', reply: '8080', resumes: true, retry: { mode: 'same' } },
      [],
    ])
  })
})

it('counts a late result of a lost attempt, unless it was replaced', () => {
  const [kept, replaced] = [task(), task()]
  for (const run of [kept, replaced]) run.attempt(failure('lost', ''))
  replaced.rerun()
  expect(replaced.effects).toEqual([{ type: 'stop-attempt', attemptId: 'a0' }])
  for (const run of [kept, replaced]) run.end(facts(), 'a', 'a0')
  expect([kept.node().status, replaced.node().status]).toEqual(['passed', 'ready'])
})
