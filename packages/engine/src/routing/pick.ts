import type { Settings } from '../settings'
import { type Candidate, candidateRow, type Drop } from './candidate'
import { eligibility, type Obstacle } from './eligibility'
import { explainNever, explainPick, explainWait } from './explain'
import { bestScore, type Contender, fiveHourCeiling, headroom, type NarrowingRule, retryRoute } from './narrowing'
import { type PickRequest, type PoolState, type Seat, type SeatedPool, staysOnPool } from './pool'
import { standingOf } from './standing'

/** The order of the pick, after eligibility. Each rule narrows what the one before left. */
const RULES: Record<string, NarrowingRule> = {
  retry: retryRoute,
  'five-hour-ceiling': fiveHourCeiling,
  headroom,
  'best-score': bestScore,
}

const OUT_OF_USE = ['disabled', 'signed-out', 'billing']

export type PickResult = { why: string; candidates: Candidate[] } & (
  | { outcome: 'picked'; pool: PoolState; seat: Seat }
  /** `isQueueing`: it waits for other work to end. `until`: the first known time at which a pool comes back. */
  | { outcome: 'wait'; until: Date | null; isQueueing: boolean }
  | { outcome: 'never' }
)

/** A retry waits for a busy pool that it should go to, and goes elsewhere only if that pool is out of use. */
function isRetryTarget(poolId: string, { retry }: PickRequest): boolean {
  return retry !== null && (poolId === retry.poolId) === staysOnPool(retry)
}

export function pick(pools: SeatedPool[], request: PickRequest, now: Date, settings: Settings['routing']): PickResult {
  const ranked = pools.map((pool) => ({ pool, standing: standingOf(pool, now, settings) }))
  const obstacles = new Map<string, Obstacle>()
  let contenders: Contender[] = []
  for (const { pool, standing } of ranked) {
    const result = eligibility(pool, { request, now, settings })
    if ('obstacle' in result) obstacles.set(pool.id, result.obstacle)
    else contenders.push({ pool, standing, seat: result.seat })
  }

  const drops = new Map<string, Drop>(obstacles)
  const table = (winner?: Contender): Candidate[] =>
    ranked.map(({ pool, standing }) =>
      candidateRow({ ...pool, model: request.model ?? pool.model }, standing, {
        drop: drops.get(pool.id),
        picked: pool === winner?.pool,
        ceilingPct: settings.fiveHourCeilingPct,
      }),
    )
  const wait = (why: string, until: Date | null, isQueueing: boolean): PickResult => ({
    outcome: 'wait',
    why,
    until,
    isQueueing,
    candidates: table(),
  })

  const retryTargetIsBusy = [...obstacles].some(([id, { lasts }]) => lasts === 'busy' && isRetryTarget(id, request))
  if (retryTargetIsBusy && !contenders.some(({ pool }) => isRetryTarget(pool.id, request))) {
    const { reason } = retryRoute(contenders, settings, request)
    for (const dropped of contenders)
      drops.set(dropped.pool.id, { rule: 'retry', reason: reason(dropped), until: null })
    contenders = []
  }

  if (contenders.length === 0) {
    // A retry that needs another pool does not wait for one that only a person could bring back.
    const isLasting = ({ lasts, rule }: Obstacle): boolean =>
      lasts === 'for-good' || (request.retry?.mode === 'only-other' && OUT_OF_USE.includes(rule))
    const passing = [...obstacles.values()].filter((obstacle) => !isLasting(obstacle))
    if (passing.length === 0) return { outcome: 'never', why: explainNever(table()), candidates: table() }
    const [until = null] = passing.flatMap((one) => one.until ?? []).toSorted((a, b) => a.getTime() - b.getTime())
    return wait(
      explainWait(table(), passing),
      until,
      passing.some(({ lasts }) => lasts === 'busy'),
    )
  }

  const unread = contenders.find(({ pool }) => pool.awaitsReading)
  if (unread && contenders.length > 1) return wait(`The meter of ${unread.pool.name} is being read.`, null, true)

  const caveats: string[] = []
  for (const [rule, narrow] of Object.entries(RULES)) {
    const { kept, reason, caveat } = narrow(contenders, settings, request)
    for (const dropped of contenders.filter((contender) => !kept.includes(contender))) {
      drops.set(dropped.pool.id, { rule, reason: reason(dropped), until: null })
    }
    if (caveat) caveats.push(caveat)
    contenders = kept
  }

  const [winner] = contenders
  if (!winner) throw new Error('A narrowing rule kept no pool.')
  const candidates = table(winner)
  return {
    outcome: 'picked',
    pool: winner.pool,
    seat: winner.seat,
    why: explainPick(winner, candidates, caveats, request.retry),
    candidates,
  }
}
