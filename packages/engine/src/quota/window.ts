import { formatDuration, MINUTE_MS } from '../text/duration'
import { FIVE_HOUR_MINUTES, WEEK_MINUTES } from './reading'

const DAY_MINUTES = 24 * 60

/** Providers round a reset, or compute it from their own clock, so one reset can come back a little different. */
export const RESET_JITTER_MS = 2 * MINUTE_MS

export interface QuotaWindow {
  minutes: number
  usedPct: number
  resetsAt: Date | null
  /** Null if it applies to every model. */
  model: string | null
}

export function isMonthly(minutes: number): boolean {
  return minutes >= 28 * DAY_MINUTES && minutes <= 31 * DAY_MINUTES
}

export function windowName(minutes: number): string {
  if (minutes === WEEK_MINUTES) return 'weekly'
  if (minutes === DAY_MINUTES) return 'daily'
  if (isMonthly(minutes)) return 'monthly'
  if (minutes % DAY_MINUTES === 0) return `${minutes / DAY_MINUTES}-day`
  if (minutes % 60 === 0) return `${minutes / 60}-hour`
  return formatDuration(minutes * MINUTE_MS)
}

/** A window past its reset counts as unused, and its next reset is unknown until it is read again. */
export function windowAt(window: QuotaWindow, now: Date): QuotaWindow {
  return window.resetsAt && window.resetsAt <= now ? { ...window, usedPct: 0, resetsAt: null } : window
}

export function elapsedPct({ minutes, resetsAt }: QuotaWindow, now: Date): number | null {
  if (!resetsAt) return null
  const leftShare = (resetsAt.getTime() - now.getTime()) / (minutes * MINUTE_MS)
  return Math.min(100, Math.max(0, 100 * (1 - leftShare)))
}

export function fiveHourWindow(windows: QuotaWindow[]): QuotaWindow | undefined {
  return windows.find((window) => window.minutes === FIVE_HOUR_MINUTES && window.model === null)
}

export function isSameWindow(a: QuotaWindow, b: QuotaWindow): boolean {
  return a.minutes === b.minutes && a.model === b.model
}

export function fullWindows(windows: QuotaWindow[]): QuotaWindow[] {
  return windows.filter((window) => window.model === null && window.usedPct >= 100)
}

/** When the last of these windows resets, or null if there is none or any reset is unknown. */
export function lastReset(windows: QuotaWindow[]): Date | null {
  const resets = windows.flatMap((window) => window.resetsAt?.getTime() ?? [])
  return resets.length > 0 && resets.length === windows.length ? new Date(Math.max(...resets)) : null
}
