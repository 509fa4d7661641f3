import { expect, test } from 'vitest'
import { historyOf } from './history'
import { DEMO_POOLS } from './pools'

const startedAt = new Date('2030-01-31T08:00:00Z')

test.each(DEMO_POOLS)("$name's readings and ledger lead up to what its meter first reads", (pool) => {
  const { readings, attempts } = historyOf(pool, startedAt)
  for (const window of [pool.fiveHours, pool.week]) {
    const series = readings.filter(({ minutes }) => minutes === window.minutes)
    expect(series[0]?.takenAt).toEqual(new Date('2030-01-24T08:00:00Z'))
    expect(series.at(-1)).toMatchObject({ takenAt: startedAt, usedPct: window.usedPct })
    expect(series.every(({ usedPct }) => usedPct >= 0 && usedPct < 100)).toBe(true)

    const fromMs = startedAt.getTime() - window.minutes * window.elapsedPct * 600
    const inWindow = attempts.filter((attempt) => attempt.startedAt.getTime() >= fromMs)
    const minutes = inWindow.reduce((sum, { activeMinutes }) => sum + activeMinutes, 0)
    expect(minutes * window.pointsPerMinute).toBeCloseTo(window.usedPct)
  }
  expect(attempts.every((one) => +one.startedAt + one.activeMinutes * 60_000 <= +startedAt)).toBe(true)
})
