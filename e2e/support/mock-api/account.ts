/** Something that the model asks its CLI to do. Each API turns it into a call of that CLI's own tool. */
export type Action =
  | { type: 'write'; path: string; content: string }
  | { type: 'shell'; command: string }
  | { type: 'view-image'; path: string }

export type Fault = 'auth' | 'usage-limit' | 'throttle' | 'server-error'

export type Scenario =
  /** One action a turn, and then the answer. */
  { type: 'work'; actions: Action[]; answer?: string; onPaidCredits?: boolean } | { type: 'fault'; fault: Fault }

export interface MockWindow {
  usedPct: number
  resetsAtSec: number
}

export interface ModelRequest {
  /** The bearer token or API key. */
  credential: string
  /** The conversation so far, as the CLI sent it. */
  turns: unknown[]
  toolNames: string[]
}

/** One provider's side of the mock. A test changes it in place. */
export interface MockAccount {
  scenario: Scenario
  fiveHour: MockWindow
  weekly: MockWindow
  /** The HTTP status of the usage endpoint. */
  meterStatus: number
  modelRequests: ModelRequest[]
}

export const ANSWER = 'The mock model has finished.'

export function createAccount(): MockAccount {
  // Whole minutes, because a reset that a CLI gives as text has no seconds.
  const nowSec = Math.floor(Date.now() / 60_000) * 60
  return {
    scenario: { type: 'work', actions: [] },
    fiveHour: { usedPct: 42, resetsAtSec: nowSec + 2 * 3600 },
    weekly: { usedPct: 17, resetsAtSec: nowSec + 4 * 86_400 },
    meterStatus: 200,
    modelRequests: [],
  }
}

export function resetIso(window: MockWindow): string {
  return new Date(window.resetsAtSec * 1000).toISOString()
}
