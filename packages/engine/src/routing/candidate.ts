import { z } from 'zod'
import { WEEK_MINUTES } from '../quota/reading'
import type { PoolState } from './pool'
import type { Standing } from './standing'

/** One pool's row in the record of a pick. */
export const candidateSchema = z.object({
  pool: z.string(),
  provider: z.string(),
  model: z.string().nullable(),
  picked: z.boolean(),
  /** The rule that dropped it, and that rule's reason, which reads after the pool's name. */
  droppedBy: z.string().nullable(),
  reason: z.string().nullable(),
  until: z.iso.datetime().nullable(),
  /** Its surplus, or null if it has no pace to measure and so ranks at 0. */
  pace: z.number().nullable(),
  effectiveSurplus: z.number(),
  inflight: z.number(),
  projectedFiveHourPct: z.number().nullable(),
  forecastFiveHourPct: z.number().nullable(),
  projectedWeeklyPct: z.number().nullable(),
  forecastPacingPct: z.number().nullable(),
  /** Its 5-hour forecast is at or over the ceiling. */
  forecastGated: z.boolean(),
})
export type Candidate = z.infer<typeof candidateSchema>

export interface Drop {
  rule: string
  reason: string
  until: Date | null
}

export function toTenths(value: number): number {
  return Math.round(value * 10) / 10 + 0
}

export function candidateRow(
  pool: PoolState,
  standing: Standing,
  { drop, picked, ceilingPct }: { drop: Drop | undefined; picked: boolean; ceilingPct: number },
): Candidate {
  const weekly = pool.windows.find((window) => window.minutes === WEEK_MINUTES && window.model === null)
  return {
    pool: pool.name,
    provider: pool.provider,
    model: pool.model,
    picked,
    droppedBy: drop?.rule ?? null,
    reason: drop?.reason ?? null,
    until: drop?.until?.toISOString() ?? null,
    pace: standing.pace.elapsedPct === null ? null : toTenths(standing.pace.surplus),
    effectiveSurplus: toTenths(standing.effectiveSurplus),
    inflight: pool.inflight,
    projectedFiveHourPct: standing.forecastFiveHourPct,
    forecastFiveHourPct: standing.forecastFiveHourPct,
    projectedWeeklyPct: weekly?.usedPct ?? null,
    forecastPacingPct: standing.forecastPacingPct,
    forecastGated: (standing.forecastFiveHourPct ?? 0) >= ceilingPct,
  }
}
