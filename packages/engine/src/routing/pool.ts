import type { QuotaWindow } from '../quota/window'
import type { Route } from '../workflow/step'
import type { PoolHealth } from './health'

/** A pool as the pick sees it. */
export interface PoolState {
  id: string
  name: string
  provider: string
  ownerId: string
  /** Only an API-key pool may run another person's work. */
  isShareable: boolean
  model: string | null
  /** The exact ids that it lists. */
  models: string[]
  enabled: boolean
  /** It may go on past a full window, on paid credits. */
  allowPaidUse: boolean
  /** The name of the window that its owner wants it paced on. */
  pacesOn: string | null
  pausedUntil: Date | null
  maxConcurrency: number | null
  health: PoolHealth
  /** As they stand now: see `windowAt`. */
  windows: QuotaWindow[]
  /** It has no usable reading, and one is about to arrive. */
  awaitsReading: boolean
  inflight: number
}

/** A pool's login on one worker, as one step would find it. */
export interface Seat {
  workerId: string
  workerName: string
  login: string
  signedIn: boolean
  loginCommand: string | null
  /** Set while the CLI fails to say who is signed in. */
  cliProblem: string | null
  reachable: boolean
  diskNearlyFull: boolean
  freeSlots: number
  /** Null if the step's project, or its run's workspace, is not on this worker. */
  workspace: string | null
  /** Set if other work holds the step's write scope there. */
  scopeClash: { lostIn: string | null } | null
}

export interface SeatedPool extends PoolState {
  seats: Seat[]
}

/** Where the failure rule wants a retry: on the pool it left or on another, if it can or (`only-`) not at all. */
export interface RetryRoute {
  poolId: string
  mode: 'same' | 'only-same' | 'other' | 'only-other'
}

export function staysOnPool({ mode }: RetryRoute): boolean {
  return mode === 'same' || mode === 'only-same'
}

export interface PickRequest {
  ownerId: string
  route: Pick<Route, 'pools' | 'providers'>
  model: string | null
  retry: RetryRoute | null
}
