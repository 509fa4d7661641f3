import type { Effort, Lane } from '../workflow/step'
import type { Verdict } from '../workflow/verdict'

/** A made-up past for one simulated pool. */
export interface SimulatedHistory {
  pool: string
  readings: { takenAt: Date; minutes: number; usedPct: number; resetsAt: Date | null }[]
  attempts: {
    lane: Lane
    effort: Effort
    startedAt: Date
    expectedMinutes: number
    activeMinutes: number
    outcome: Verdict['outcome']
  }[]
}
