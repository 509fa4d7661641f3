import type { StepSpec } from '../workflow/step'

const SAMPLES_NEEDED = 3

export interface Estimate {
  minutes: number
  basis: 'history' | 'default'
  samples: number
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  const middle = sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1)
  return middle.reduce((sum, value) => sum + value) / middle.length
}

/** From the minutes of finished attempts of this lane and effort: the pool's own if it has enough, else all pools'. */
export function expectedMinutes(
  { lane, effort }: Pick<StepSpec, 'lane' | 'effort'>,
  history: { pool: number[]; all: number[] },
): Estimate {
  const samples = [history.pool, history.all].find((minutes) => minutes.length >= SAMPLES_NEEDED)
  if (samples) return { minutes: median(samples), basis: 'history', samples: samples.length }
  const minutes = lane === 'build' ? { high: 10, medium: 6, low: 5 }[effort] : 5
  return { minutes, basis: 'default', samples: 0 }
}
