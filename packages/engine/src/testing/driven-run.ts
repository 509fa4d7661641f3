import { advance, type RunInput } from '../workflow/advance'
import type { Effect, RunEvent } from '../workflow/events'
import type { AttemptFacts } from '../workflow/facts'
import { Graph } from '../workflow/graph'
import { needsOf } from '../workflow/needs'
import { describeIssue, readProgram } from '../workflow/program'
import { judgeAttempt } from '../workflow/results'
import { newRun, type RunFields, type RunState } from '../workflow/state'
import type { Verdict } from '../workflow/verdict'
import { facts, NOW } from './examples'

export function nodesOf(program: { steps: object[]; gates?: object[]; loops?: object[] }) {
  const read = readProgram({ ...program, steps: program.steps.map((step) => ({ prompt: 'Work.', ...step })) })
  if (!read.ok) throw new Error(read.issues.map(describeIssue).join('\n'))
  return read.nodes
}

export const okAnswer = { type: 'object', properties: { ok: { type: 'boolean' } }, required: ['ok'] }
export const answered = (value: unknown) => facts({ answer: { json: JSON.stringify(value), problems: [] } })

type WithoutBy<Input = RunInput> = Input extends RunInput ? Omit<Input, 'by'> : never

/** A launched run, which a test drives through `advance` alone. */
export function drivenRun(
  program: Parameters<typeof nodesOf>[0] = { steps: [{ id: 'a', lane: 'build' }] },
  chosen: Partial<RunFields> = {},
) {
  const run = {
    state: { ...newRun(chosen.kind ?? 'workflow', chosen), nodes: [] } as RunState,
    effects: [] as Effect[],
    events: [] as RunEvent[],
    /** Gives the refusal, if there is one. */
    send(input: WithoutBy) {
      const result = advance(run.state, { by: 'Owner', ...input } as RunInput, NOW)
      if (result.outcome === 'refused') return result.why
      Object.assign(run, { state: result.state, effects: result.effects, events: result.events })
      return null
    },
    node: (id = 'a') => new Graph(run.state.nodes).node(id),
    statuses: () => Object.fromEntries(run.state.nodes.map(({ id, status }) => [id, status])),
    needs: () => needsOf(run.state).map(({ kind, nodeId }) => `${kind} ${nodeId}`),
    place: (stepId = 'a') =>
      run.send({
        type: 'place-step',
        stepId,
        attemptId: `${stepId}${run.node(stepId).attemptCount}`,
        poolId: 'p',
        pool: 'p',
        why: '',
      }),
    end(ending: AttemptFacts | Verdict = facts(), stepId = 'a', attemptId = run.node(stepId).attemptId ?? '') {
      const graph = new Graph(run.state.nodes)
      const judged =
        'ending' in ending
          ? { facts: ending, verdict: judgeAttempt(graph, graph.step(stepId), ending) }
          : { facts: null, verdict: ending }
      run.send({ type: 'end-attempt', stepId, attemptId, provider: 'alpha', ...judged })
    },
    attempt(ending?: AttemptFacts | Verdict, stepId = 'a') {
      const refusal = run.place(stepId)
      if (refusal) throw new Error(`${stepId}: ${refusal}`)
      run.end(ending, stepId)
      return run.node(stepId)
    },
    pass: (...stepIds: string[]) => stepIds.map((id) => run.attempt(facts(), id)),
    rerun: (stepId = 'a', more = {}) =>
      run.send({ type: 'rerun-step', stepId, avoidPools: [], waitForReset: false, ...more }),
    decide: (nodeId: string, choice: 'continue' | 'reject', note: string | null = null) =>
      run.send({ type: 'decide-gate', nodeId, choice, note }),
    stop: (how: 'cancel' | 'give-up' = 'cancel') => run.send({ type: 'stop-run', how }),
  }
  run.send({ type: 'launch-run', nodes: nodesOf(program) })
  return run
}
