import { formatDuration, oneLine } from '@paceline/engine/rules'
import type { Answer, Api } from '../api'
import { color, lines, sections } from '../terminal/output'
import { table, UNKNOWN } from '../terminal/table'
import { localTime, relativeTime } from '../terminal/time'
import { poolLabel, state } from './state'

export type Pool = Answer<Api['pools']['list']>['pools'][number]
type Assignment = Answer<Api['pools']['assignments']>['assignments'][number]

const percent = (value: number | null): string => (value === null ? UNKNOWN : `${Math.round(value)}%`)
const signed = (points: number): string => `${points > 0 ? '+' : ''}${points}`
const minutes = (count: number): string => formatDuration(count * 60_000)

export function readingAge({ meter: { hasMeter, readAt, freshness } }: Pool): string {
  if (!readAt) return hasMeter ? 'not read yet' : 'no meter'
  return `${relativeTime(readAt)}${freshness === 'stale' ? ', stale' : ''}`
}

export function healthSentence({ name, health: { reason, until } }: Pool): string | null {
  return reason && `${name} ${reason}${until ? `, until ${localTime(until)}` : ''}.`
}

function describeWindows({ name, windows }: Pool): string | null {
  const described = windows.map(({ name, model, usedPct, resetsAt }) => {
    const reset = resetsAt ? `resets ${localTime(resetsAt)}` : usedPct === 0 ? 'not started' : 'reset unknown'
    return `${name}${model ? ` (${model})` : ''} ${percent(usedPct)}, ${reset}`
  })
  return windows.length > 0 ? color.dim(`${name}: ${described.join('; ')}`) : null
}

export function describePools(pools: Pool[]): string {
  if (pools.length === 0)
    return 'There is no pool, because no agent CLI is signed in. `paceline doctor` says how to sign in.'
  return sections(
    table(pools, {
      POOL: ({ name }) => name,
      USED: ({ usedPct }) => percent(usedPct),
      ELAPSED: ({ elapsedPct }) => percent(elapsedPct),
      SURPLUS: ({ surplus }) => (surplus === null ? null : signed(surplus)),
      'IN FLIGHT': ({ inflight, slots }) => `${inflight} of ${slots}`,
      '5-HOUR': ({ fiveHourPct }) => percent(fiveHourPct),
      PROJECTED: ({ projectedFiveHourPct }) => percent(projectedFiveHourPct),
      MODEL: ({ model }) => model ?? 'default',
      BILLING: ({ billing, allowPaidUse }) => `${billing}${allowPaidUse ? ' + paid use' : ''}`,
      HEALTH: ({ health }) => state(health.state),
      READ: readingAge,
    }),
    lines(...pools.map(describeWindows)),
    lines(
      ...pools.map(healthSentence),
      ...pools.map(({ name, meter }) => meter.error && `The meter of ${name} could not be read: ${meter.error}`),
    ),
  )
}

export function describeAssignments(assignments: Assignment[], pools: Pool[]): string {
  if (assignments.length === 0) return 'No attempt is in flight.'
  return sections(
    table(assignments, {
      POOL: ({ pool }) => poolLabel(pool, pools.find(({ name }) => name === pool)?.billing === 'simulated'),
      RUN: ({ shortId }) => shortId,
      STEP: ({ step }) => step,
      STATE: ({ status, phase }) => (status === 'running' && phase === 'checks' ? 'checking' : status),
      PID: ({ pid }) => pid,
      ELAPSED: ({ elapsedMinutes }) => minutes(elapsedMinutes),
      EXPECTED: ({ expectedMinutes }) => minutes(expectedMinutes),
      LEFT: ({ leftMinutes }) => (leftMinutes === null ? null : minutes(leftMinutes)),
      TASK: ({ goal }) => oneLine(goal, 50),
    }),
    lines(...assignments.flatMap(({ shortId, warnings }) => warnings.map((warning) => `${shortId}: ${warning}`))),
  )
}
