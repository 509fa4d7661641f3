import type { RetryRoute } from '../routing/pool'
import type { StepState } from '../workflow/state'
import type { StepSpec } from '../workflow/step'
import type { FailureKind, Proof } from '../workflow/verdict'
import type { Node } from './generated/client'

/** The columns that the rules never read, which can be large. */
export const bulkyNodeColumns = { prompt: true, candidates: true } as const

type StepRow = Omit<Node, keyof typeof bulkyNodeColumns>
type StepColumns = Omit<StepState, 'id' | 'spec' | 'retry'> & Pick<Node, 'retryPoolId' | 'retryMode'>

export function stepFromRow({ runId, kind, position, retryPoolId, retryMode, ...row }: StepRow): StepState {
  return {
    ...row,
    spec: row.spec as StepSpec,
    failureKind: row.failureKind as FailureKind | null,
    proof: row.proof as Proof | null,
    retry: retryPoolId ? { poolId: retryPoolId, mode: retryMode as RetryRoute['mode'] } : null,
  }
}

export function stepColumns({ id, spec, retry, ...columns }: StepState): StepColumns {
  return { ...columns, retryPoolId: retry?.poolId ?? null, retryMode: retry?.mode ?? null }
}
