import type { Answer, Api } from '../api'
import { relativeTime } from '../terminal/time'

type Worker = Answer<Api['system']['status']>['workers'][number]

const RESTART = 'See logs/worker.log in its home, or restart it: paceline down && paceline up'

export const NO_WORKER = 'There is none. Run `paceline up` on your dev box.'

export function describeWorker({ name, ready, heardAt, slots, diskNearlyFull }: Worker): string {
  if (!ready) return `${name} is not ready (${heardAt ? `heard ${relativeTime(heardAt)}` : 'never heard'}). ${RESTART}`
  if (diskNearlyFull) return `${name} starts nothing, because its disk is nearly full. Free some space.`
  return `${name} is ready, for ${slots} at a time`
}
