import { createHash } from 'node:crypto'
import type { SimulatedHistory } from '@paceline/engine/rules'
import { type DemoPool, type DemoWindow, MINUTE_MS, windowAt } from './pools'

type PastAttempt = SimulatedHistory['attempts'][number]

const TYPICAL_MINUTES = 9
const READING_EVERY_MS = 30 * MINUTE_MS
/** The share of its quota that a pool had used by the end of last week. */
const LAST_WEEK_PCT = 70

/** From 0 to 1, and the same for the same key. */
const seeded = (key: string): number => createHash('sha256').update(key).digest().readUInt32BE() / 2 ** 32

/** Attempts, one after another within the period, whose minutes add up to `totalMinutes`. */
function attemptsWithin(seed: string, fromMs: number, toMs: number, totalMinutes: number): PastAttempt[] {
  const count = Math.ceil(totalMinutes / TYPICAL_MINUTES)
  const weights = Array.from({ length: count }, (_, index) => 0.4 + seeded(`${seed} ${index} length`))
  const totalWeight = weights.reduce((sum, weight) => sum + weight, 0)
  let slotFromMs = fromMs
  return weights.map((weight, index) => {
    const roll = (what: string): number => seeded(`${seed} ${index} ${what}`)
    const activeMinutes = (totalMinutes * weight) / totalWeight
    const slotMs = ((toMs - fromMs) * weight) / totalWeight
    const startedAt = new Date(slotFromMs + roll('start') * (slotMs - activeMinutes * MINUTE_MS))
    slotFromMs += slotMs
    const lane = roll('lane') < 0.65 ? 'build' : 'analyze'
    const outcome = lane === 'build' && roll('outcome') < 0.15 ? 'failed-evidence' : 'passed'
    return { lane, effort: 'medium', startedAt, expectedMinutes: TYPICAL_MINUTES, activeMinutes, outcome }
  })
}

function minutesRun(attempts: PastAttempt[], fromMs: number, toMs: number): number {
  return attempts.reduce((sum, { startedAt, activeMinutes }) => {
    const endMs = startedAt.getTime() + activeMinutes * MINUTE_MS
    return sum + Math.max(0, Math.min(endMs, toMs) - Math.max(startedAt.getTime(), fromMs)) / MINUTE_MS
  }, 0)
}

const minutesFor = (usedPct: number, { pointsPerMinute }: DemoWindow): number => usedPct / pointsPerMinute

/** The week before `startedAt`. Its attempts, at the meter's own rates, add up to what the meter first reads. */
export function historyOf({ name, fiveHours, week }: DemoPool, startedAt: Date): SimulatedHistory {
  const nowMs = startedAt.getTime()
  const weekMs = week.minutes * MINUTE_MS
  const weekFromMs = windowAt(week, startedAt, nowMs).fromMs
  const recentFromMs = windowAt(fiveHours, startedAt, nowMs).fromMs
  const recentMinutes = minutesFor(fiveHours.usedPct, fiveHours)
  const attempts = [
    ...attemptsWithin(`${name} last week`, weekFromMs - weekMs, weekFromMs, minutesFor(LAST_WEEK_PCT, week)),
    ...attemptsWithin(`${name} week`, weekFromMs, recentFromMs, minutesFor(week.usedPct, week) - recentMinutes),
    ...attemptsWithin(`${name} recent`, recentFromMs, nowMs, recentMinutes),
  ]
  const times = Array.from({ length: weekMs / READING_EVERY_MS + 1 }, (_, n) => nowMs - weekMs + n * READING_EVERY_MS)
  const readings = times.flatMap((atMs) =>
    [fiveHours, week].map((window) => {
      const { fromMs, toMs } = windowAt(window, startedAt, atMs)
      const usedPct = Math.round(minutesRun(attempts, fromMs, atMs) * window.pointsPerMinute * 10) / 10
      return { takenAt: new Date(atMs), minutes: window.minutes, usedPct, resetsAt: new Date(toMs) }
    }),
  )
  const lastSevenDays = attempts.filter((attempt) => attempt.startedAt.getTime() >= nowMs - weekMs)
  return { pool: `echo:${name}`, readings, attempts: lastSevenDays }
}
