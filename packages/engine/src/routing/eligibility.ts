import { fullWindows, lastReset, windowName } from '../quota/window'
import type { Settings } from '../settings'
import { isAhead } from '../text/duration'
import { oneLine } from '../text/wording'
import { isExhausted } from './health'
import type { PickRequest, PoolState, Seat, SeatedPool } from './pool'

export interface Obstacle {
  rule: string
  /** Reads after the pool's name: "codex is paused". */
  reason: string
  /** `busy` ends when other work does; `for-now` needs time, a reading or a person; `for-good` never ends. */
  lasts: 'busy' | 'for-now' | 'for-good'
  until: Date | null
}

interface Context {
  request: PickRequest
  now: Date
  settings: Settings['routing']
}

const forGood = (rule: string, reason: string): Obstacle => ({ rule, reason, lasts: 'for-good', until: null })
const busy = (rule: string, reason: string): Obstacle => ({ rule, reason, lasts: 'busy', until: null })
const forNow = (rule: string, reason: string, until: Date | null = null): Obstacle => ({
  rule,
  reason,
  lasts: 'for-now',
  until,
})

function allows({ use, avoid }: { use: string[]; avoid: string[] }, name: string): boolean {
  return !avoid.includes(name) && (use.length === 0 || use.includes(name))
}

export function requestObstacle(pool: PoolState, { ownerId, route, model, retry }: PickRequest): Obstacle | null {
  if (pool.ownerId !== ownerId && !pool.isShareable) return forGood('owner', "is another person's subscription")
  if (!allows(route.pools, pool.name) || !allows(route.providers, pool.provider)) {
    return forGood('route', "is left out by the step's route")
  }
  if (model && !pool.models.includes(model)) return forGood('model', `does not list the model ${model}`)
  if (retry?.mode === 'only-same' && retry.poolId !== pool.id)
    return forGood('retry', 'is not the pool whose reset it waits for')
  if (retry?.mode === 'only-other' && retry.poolId === pool.id) return forGood('retry', 'has just failed this step')
  return null
}

/** What keeps a pool from all work, whatever the step: the obstacle that ends last comes first. */
export function poolObstacles(pool: PoolState, now: Date): Obstacle[] {
  const { health } = pool
  const full = pool.allowPaidUse ? [] : fullWindows(pool.windows)
  const fullNames = full.map((window) => windowName(window.minutes)).join(' and ')
  return [
    !pool.enabled && forNow('disabled', 'is turned off'),
    !!health.billingErrorAt && forNow('billing', 'has a billing error that needs you'),
    isAhead(pool.pausedUntil, now) && forNow('paused', 'is paused', pool.pausedUntil),
    isAhead(health.quarantinedUntil, now) &&
      forNow('quarantined', 'is quarantined after a sign-in failure', health.quarantinedUntil),
    isExhausted(health, now) && forNow('exhausted', 'has hit its usage limit', health.exhaustedUntil),
    full.length > 0 && forNow('window-full', `has used all of its ${fullNames} quota`, lastReset(full)),
    isAhead(health.benchedUntil, now) && forNow('benched', 'is benched after repeated failures', health.benchedUntil),
  ]
    .filter((obstacle) => obstacle !== false)
    .toSorted(longestFirst)
}

export function poolSlots(pool: Pick<PoolState, 'maxConcurrency'>, settings: Settings['routing']): number {
  return pool.maxConcurrency ?? settings.slotsPerUnmeasuredPool
}

function slotObstacle(pool: PoolState, settings: Settings['routing']): Obstacle | null {
  const slots = poolSlots(pool, settings)
  return pool.inflight >= slots ? busy('pool-slots', `has no free slot (${slots} at once)`) : null
}

export function signedOutReason({ workerName, loginCommand }: Pick<Seat, 'workerName' | 'loginCommand'>): string {
  return `is signed out on ${workerName}${loginCommand ? ` (run \`${loginCommand}\`)` : ''}`
}

function seatObstacle(seat: Seat): Obstacle | null {
  if (seat.workspace === null) return forGood('project', 'is on no worker that has this project')
  if (!seat.signedIn) return forNow('signed-out', signedOutReason(seat))
  if (seat.cliProblem)
    return forNow(
      'cli-broken',
      `has a CLI on ${seat.workerName} that does not answer (${oneLine(seat.cliProblem, 200)})`,
    )
  if (!seat.reachable) return forNow('unreachable', `is on ${seat.workerName}, which is not reachable`)
  if (seat.diskNearlyFull) return forNow('disk-full', `is on ${seat.workerName}, whose disk is nearly full`)
  if (seat.scopeClash?.lostIn)
    return forNow(
      'write-scope',
      `waits for a lost attempt of run ${seat.scopeClash.lostIn}, which may still be editing its folder`,
    )
  // The holder goes unnamed, or each hand-off would rewrite the reason of every step in the queue.
  if (seat.scopeClash) return busy('write-scope', 'waits for other work in the same folder')
  if (seat.freeSlots <= 0) return busy('worker-slots', `is on ${seat.workerName}, which has no free slot`)
  return null
}

const LENGTH_ORDER: Record<Obstacle['lasts'], number> = { busy: 0, 'for-now': 1, 'for-good': 2 }

function longestFirst(a: Obstacle, b: Obstacle): number {
  const endMs = (obstacle: Obstacle): number => obstacle.until?.getTime() ?? Number.MAX_SAFE_INTEGER
  return LENGTH_ORDER[b.lasts] - LENGTH_ORDER[a.lasts] || endMs(b) - endMs(a)
}

/** The usable seat with the most free slots, or else the obstacle of the seat that is nearest to usable. */
function bestSeat(seats: Seat[]): { seat: Seat } | { obstacle: Obstacle } {
  const seat = seats.filter((one) => !seatObstacle(one)).toSorted((a, b) => b.freeSlots - a.freeSlots)[0]
  if (seat) return { seat }
  const nearest = seats
    .flatMap((one) => seatObstacle(one) ?? [])
    .toSorted(longestFirst)
    .at(-1)
  return { obstacle: nearest ?? forNow('signed-out', 'is signed in on no worker') }
}

/** The hard filters. Of several obstacles, the one that lasts longest is the one to tell. */
export function eligibility(
  pool: SeatedPool,
  { request, now, settings }: Context,
): { seat: Seat } | { obstacle: Obstacle } {
  const seating = bestSeat(pool.seats)
  const [obstacle] = [
    requestObstacle(pool, request),
    ...poolObstacles(pool, now),
    'obstacle' in seating ? seating.obstacle : null,
    slotObstacle(pool, settings),
  ]
    .filter((one) => one !== null)
    .toSorted(longestFirst)
  return obstacle ? { obstacle } : seating
}
