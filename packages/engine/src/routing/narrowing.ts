import type { Settings } from '../settings'
import { type PickRequest, type PoolState, type Seat, staysOnPool } from './pool'
import type { Standing } from './standing'

/** An eligible pool. */
export interface Contender {
  pool: PoolState
  seat: Seat
  standing: Standing
}

export interface Narrowed {
  /** Never empty. */
  kept: Contender[]
  reason(dropped: Contender): string
  /** Something that the person should know about the pick, as a clause. */
  caveat?: string
}

export type NarrowingRule = (contenders: Contender[], settings: Settings['routing'], request: PickRequest) => Narrowed

function keepUnlessNone(contenders: Contender[], keeps: (contender: Contender) => boolean): Contender[] {
  const kept = contenders.filter(keeps)
  return kept.length > 0 ? kept : contenders
}

const fiveHourPct = ({ standing }: Contender): number => standing.forecastFiveHourPct ?? 0
const fiveHourUse = (contender: Contender): string =>
  `is at ${Math.round(fiveHourPct(contender))}% of its 5-hour window`

export const retryRoute: NarrowingRule = (contenders, _settings, { retry }) => ({
  kept: keepUnlessNone(contenders, ({ pool }) => !retry || (pool.id === retry.poolId) === staysOnPool(retry)),
  reason: () =>
    retry && staysOnPool(retry) ? 'is not the pool that this retry stays on' : 'has just failed this step',
})

export const fiveHourCeiling: NarrowingRule = (contenders, { fiveHourCeilingPct }) => {
  const reason = (dropped: Contender): string => `${fiveHourUse(dropped)}, over the ${fiveHourCeilingPct}% ceiling`
  const kept = contenders.filter((contender) => fiveHourPct(contender) < fiveHourCeilingPct)
  if (kept.length > 0) return { kept, reason }
  const lowestPct = Math.min(...contenders.map(fiveHourPct))
  return {
    kept: contenders.filter((contender) => fiveHourPct(contender) === lowestPct),
    reason,
    caveat: `every eligible pool is over the ${fiveHourCeilingPct}% 5-hour ceiling, and its ${Math.round(lowestPct)}% is the lowest`,
  }
}

export const headroom: NarrowingRule = (contenders, { fiveHourHeadroomPct }) => ({
  kept: keepUnlessNone(contenders, (contender) => {
    const usedPct = fiveHourPct(contender)
    return usedPct < fiveHourHeadroomPct || usedPct <= (contender.standing.fiveHourElapsedPct ?? 0)
  }),
  reason: (dropped) =>
    `${fiveHourUse(dropped)}, ${dropped.standing.fiveHourElapsedPct === null ? 'with no known reset' : 'ahead of the clock'}`,
})

/** Ties go to the first listed. */
export const bestScore: NarrowingRule = (contenders) => {
  const best = contenders.reduce((a, b) => (b.standing.effectiveSurplus > a.standing.effectiveSurplus ? b : a))
  return {
    kept: [best],
    reason: ({ standing }) =>
      standing.effectiveSurplus === best.standing.effectiveSurplus
        ? `ties with ${best.pool.name}, which is listed first`
        : `has less quota to spare than ${best.pool.name}`,
  }
}
