import { type Pace, paceOf } from '../quota/pace'
import { elapsedPct, fiveHourWindow } from '../quota/window'
import type { Settings } from '../settings'
import type { PoolState } from './pool'

/** The figures that the pick ranks a pool by. */
export interface Standing {
  pace: Pace
  /** Points of the pacing window that the attempts in flight are charged. */
  load: number
  effectiveSurplus: number
  forecastPacingPct: number | null
  forecastFiveHourPct: number | null
  fiveHourElapsedPct: number | null
}

/** With no measured rate, the 5-hour forecast is the reading, and each attempt in flight costs the flat penalty. */
export function standingOf(pool: PoolState, now: Date, settings: Settings['routing']): Standing {
  const pace = paceOf(pool.windows, now, pool.pacesOn)
  const load = settings.inflightPenaltyPct * pool.inflight
  const fiveHour = fiveHourWindow(pool.windows)
  return {
    pace,
    load,
    effectiveSurplus: pace.surplus - load,
    forecastPacingPct: pace.window && pace.window.usedPct + load,
    forecastFiveHourPct: fiveHour?.usedPct ?? null,
    fiveHourElapsedPct: fiveHour ? elapsedPct(fiveHour, now) : null,
  }
}
