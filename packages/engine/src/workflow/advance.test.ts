import { describe, expect, it } from 'vitest'
import { inMinutes, NOW, spec } from '../testing/examples'
import { advance, type RunInput } from './advance'
import type { Effect } from './draft'
import { newStep, type RunState } from './state'
import { failure, type Verdict } from './verdict'

const PASSED: Verdict = { outcome: 'passed', why: 'Good.', proof: 'finished · unproven' }

function launched(steps = [newStep('a', spec())], kind: RunState['kind'] = 'task') {
  const run = {
    state: { kind, status: 'queued', steps } as RunState,
    effects: [] as Effect[],
    send(input: RunInput) {
      const result = advance(run.state, input, NOW)
      if (result.outcome === 'refused') return result.why
      Object.assign(run, { state: result.state, effects: result.effects })
      return null
    },
    step: (id = 'a') => run.state.steps.find((step) => step.id === id),
    place: (stepId = 'a') =>
      run.send({
        type: 'place-step',
        stepId,
        attemptId: `${stepId}${run.step(stepId)?.attemptCount}`,
        pool: 'p',
        why: '',
      }),
    end: (verdict: Verdict, attemptId = run.step()?.attemptId ?? '', stepId = 'a') =>
      run.send({ type: 'end-attempt', stepId, attemptId, poolId: 'p', verdict }),
    attempt(verdict: Verdict) {
      expect(run.place()).toBeNull()
      run.end(verdict)
      return run.step()
    },
  }
  run.send({ type: 'launch-run' })
  return run
}

it('takes a task from queued through running to completed, and starts nothing itself', () => {
  const run = launched()
  expect(run.state).toMatchObject({ status: 'queued', steps: [{ status: 'ready', attemptId: null }] })
  run.place()
  expect(run.state.status).toBe('running')
  expect(run.place()).toMatch(/no longer ready/)
  run.end(PASSED)
  expect(run.state).toMatchObject({ status: 'completed', steps: [{ status: 'passed', proof: 'finished · unproven' }] })
})

it("keeps a waiting step's place in the queue, and spends no retry on the wait", () => {
  const run = launched()
  run.send({ type: 'hold-step', stepId: 'a', why: 'Busy.', until: inMinutes(5) })
  expect(run.state).toMatchObject({ status: 'waiting', steps: [{ why: 'Busy.', readySince: NOW, retriesSpent: 0 }] })
})

it('blocks only the dependents of a failed step, and frees them when it is rerun', () => {
  const run = launched(
    [newStep('c', spec(), ['b']), newStep('b', spec(), ['a']), newStep('a', spec()), newStep('d', spec())],
    'workflow',
  )
  const statuses = () => run.state.steps.map(({ status }) => status)
  run.attempt(failure('context', 'Too long.'))
  expect(statuses()).toEqual(['blocked', 'blocked', 'failed', 'ready'])
  run.send({ type: 'rerun-step', stepId: 'a' })
  run.attempt(PASSED)
  expect(statuses()).toEqual(['pending', 'ready', 'passed', 'ready'])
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
  ] as const)('retries %s once, on %s', (kind, mode) => {
    const run = launched()
    expect(run.attempt(failure(kind, 'No.'))).toMatchObject({ status: 'ready', retry: { poolId: 'p', mode } })
    expect(run.attempt(failure(kind, 'No.'))).toMatchObject({ status: 'failed', failureKind: kind })
    expect(run.state.status).toBe('failed')
  })

  it.each(['quota', 'billing', 'context', 'lost', 'timeout', 'permission'] as const)(
    'leaves %s to a person, with no retry spent',
    (kind) => {
      expect(launched().attempt(failure(kind, 'No.', { resetsAt: inMinutes(9) }))).toMatchObject({
        status: 'failed',
        retriesSpent: 0,
        until: inMinutes(9),
      })
    },
  )

  it('tries a throttled pool twice more, after 20 and 60 seconds, with no retry spent', () => {
    const run = launched([newStep('a', spec({ retry: 0 }))])
    const throttled = failure('throttle', 'Slow down.')
    expect(run.attempt(throttled)).toMatchObject({
      status: 'waiting',
      notBefore: inMinutes(1 / 3),
      retry: { mode: 'same' },
    })
    expect(run.attempt(throttled)).toMatchObject({ notBefore: inMinutes(1), retriesSpent: 0 })
    expect(run.attempt(throttled)?.status).toBe('failed')
  })

  it('uses a delay that the provider asks for only within two minutes', () => {
    const delayed = (retryAfterMs: number) => launched().attempt(failure('throttle', '', { retryAfterMs }))?.notBefore
    expect([delayed(120_000), delayed(121_000)]).toEqual([inMinutes(2), inMinutes(1 / 3)])
  })

  it('does not retry with retries off, an outward step, or a check that could not run', () => {
    const first = (step = spec(), more = {}) =>
      launched([newStep('a', step)]).attempt(failure('failed-evidence', '', more))?.status
    expect([
      first(spec({ retry: 0 })),
      first(spec({ deliverable: { type: 'outward', paths: [] } })),
      first(spec(), { isFinal: true }),
    ]).toEqual(['failed', 'failed', 'failed'])
  })
})

describe('cancel', () => {
  it('is at once for a step that has not started', () => {
    const run = launched()
    run.send({ type: 'cancel-run' })
    expect(run.state.status).toBe('cancelled')
    expect(run.place()).not.toBeNull()
    expect(run.send({ type: 'cancel-run' })).toMatch(/already ended/)
  })

  it('waits for a running attempt, and retries nothing', () => {
    const run = launched()
    run.place()
    run.send({ type: 'cancel-run' })
    expect([run.state.status, run.effects]).toEqual(['cancelling', [{ type: 'stop-attempt', attemptId: 'a0' }]])
    run.end(failure('provider', ''))
    expect(run.state).toMatchObject({ status: 'cancelled', steps: [{ status: 'cancelled' }] })
  })

  it('keeps a pass that beat it', () => {
    const run = launched()
    run.place()
    run.send({ type: 'cancel-run' })
    run.end(PASSED)
    expect(run.state.status).toBe('completed')
  })
})

it('counts a late result of a lost attempt, unless it was replaced', () => {
  const [kept, replaced] = [launched(), launched()]
  for (const run of [kept, replaced]) run.attempt(failure('lost', ''))
  replaced.send({ type: 'rerun-step', stepId: 'a' })
  expect(replaced.effects).toEqual([{ type: 'stop-attempt', attemptId: 'a0' }])
  for (const run of [kept, replaced]) run.end(PASSED, 'a0')
  expect([kept.state.status, replaced.state.status]).toEqual(['completed', 'queued'])
})
