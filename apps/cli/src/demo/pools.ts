export const MINUTE_MS = 60_000
export const WEEK_MINUTES = 10_080
export const FIVE_HOURS_MINUTES = 300

export interface DemoWindow {
  minutes: number
  usedPct: number
  /** The share of the window that has passed when the demo starts. */
  elapsedPct: number
  pointsPerMinute: number
}

export interface DemoPool {
  name: string
  windows: DemoWindow[]
}

const fiveHours = (usedPct: number, elapsedPct: number): DemoWindow => ({
  minutes: FIVE_HOURS_MINUTES,
  usedPct,
  elapsedPct,
  pointsPerMinute: 1.2,
})
const week = (usedPct: number, elapsedPct: number): DemoWindow => ({
  minutes: WEEK_MINUTES,
  usedPct,
  elapsedPct,
  pointsPerMinute: 0.3,
})

export const DEMO_POOLS: DemoPool[] = [
  // Behind pace: quota will expire unused, so work goes here first.
  { name: 'north', windows: [fiveHours(14, 45), week(31, 68)] },
  // Ahead of pace: it would run dry before its reset.
  { name: 'south', windows: [fiveHours(32, 60), week(63, 42)] },
  // Its week has room, but it is near its 5-hour limit.
  { name: 'west', windows: [fiveHours(84, 35), week(38, 55)] },
]

export function resetTime({ minutes, elapsedPct }: DemoWindow, startedAt: Date): Date {
  return new Date(startedAt.getTime() + minutes * (1 - elapsedPct / 100) * MINUTE_MS)
}

/** The real CLIs are off, so the demo can never spend a subscription. */
export function workerSettings(startedAt: Date): object {
  const pools = DEMO_POOLS.map(({ name, windows }) => ({
    name,
    windows: windows.map((window) => {
      const { elapsedPct, ...reading } = window
      return { ...reading, resetsAt: resetTime(window, startedAt).toISOString() }
    }),
  }))
  return { keepAwake: false, slots: 6, providers: { 'claude-code': false, codex: false, echo: { pools } } }
}
