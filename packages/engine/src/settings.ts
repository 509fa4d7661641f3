import { HOUR_MS, MINUTE_MS } from './text/duration'

/** Every number that the rules use. */
export const defaultSettings = {
  routing: {
    /** Points of surplus that an attempt in flight costs a pool with no measured rate. */
    inflightPenaltyPct: 3,
    slotsPerUnmeasuredPool: 2,
    fiveHourCeilingPct: 90,
    fiveHourHeadroomPct: 75,
    /** After this wait, later steps stay behind a step whose write scope they want. */
    starvationMs: 10 * MINUTE_MS,
    maxWaitMs: 6 * HOUR_MS,
    /** How long a pick waits for a meter that is being read, if it has no usable reading. */
    readingPatienceMs: 15_000,
  },
  meters: {
    freshMs: 5 * MINUTE_MS,
    staleMs: HOUR_MS,
    rereadAfterAttemptMs: MINUTE_MS,
    failureHoldMs: 5 * MINUTE_MS,
    failureHoldFloorMs: MINUTE_MS,
  },
  health: {
    quarantineMs: 10 * MINUTE_MS,
    longestQuarantineMs: HOUR_MS,
    strikesToBench: 2,
    benchMs: 10 * MINUTE_MS,
  },
  liveness: {
    newAttemptGraceMs: MINUTE_MS,
    unreachableAfterMs: 90_000,
    lostAfterMs: 30 * MINUTE_MS,
    stallAfterMs: HOUR_MS,
    warnQuietMs: 10 * MINUTE_MS,
    warnSlowFactor: 3,
  },
}

export type Settings = typeof defaultSettings
