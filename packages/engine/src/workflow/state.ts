import { z } from 'zod'
import type { RetryRoute } from '../routing/pool'
import type { StepSpec } from './step'
import type { FailureKind, Proof } from './verdict'

export const runStatusSchema = z.enum([
  'queued',
  'running',
  'waiting',
  'paused',
  'cancelling',
  'completed',
  'partial',
  'failed',
  'cancelled',
])
export type RunStatus = z.infer<typeof runStatusSchema>

export const stepStatusSchema = z.enum([
  'pending',
  'ready',
  'running',
  'waiting',
  'passed',
  'failed',
  'blocked',
  'cancelled',
])
export type StepStatus = z.infer<typeof stepStatusSchema>

export const endedRunStatuses: RunStatus[] = ['completed', 'partial', 'failed', 'cancelled']

export function hasEnded(status: RunStatus): boolean {
  return endedRunStatuses.includes(status)
}

export interface StepState {
  id: string
  dependsOn: string[]
  spec: StepSpec
  status: StepStatus
  /** Why it waits, failed or passed. */
  why: string | null
  /** The last failure, which is kept while its retry is under way. */
  failureKind: FailureKind | null
  proof: Proof | null
  round: number
  attemptCount: number
  /** The attempt whose result counts. */
  attemptId: string | null
  retriesSpent: number
  throttleTries: number
  retry: RetryRoute | null
  /** Set while it asks to be placed. */
  readySince: Date | null
  notBefore: Date | null
  /** When its wait should end, or when quota returns if it failed on a limit. */
  until: Date | null
}

export interface RunState {
  kind: 'task' | 'workflow'
  status: RunStatus
  /** In program order. */
  steps: StepState[]
}

export function newStep(id: string, spec: StepSpec, dependsOn: string[] = []): StepState {
  return {
    id,
    dependsOn,
    spec,
    status: 'pending',
    why: null,
    failureKind: null,
    proof: null,
    round: 1,
    attemptCount: 0,
    attemptId: null,
    retriesSpent: 0,
    throttleTries: 0,
    retry: null,
    readySince: null,
    notBefore: null,
    until: null,
  }
}
