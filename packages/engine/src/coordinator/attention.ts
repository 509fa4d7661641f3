const LONGEST_TICK_MS = 30_000

/** How long this process has been listening without a break. A gap in its own ticks is sleep or downtime. */
export class Attention {
  #sinceMs: number | null = null
  #lastTickMs = 0

  /** `nowMs` is by the wall clock, because a monotonic clock can stand still while the machine sleeps. */
  tick(nowMs: number): number {
    const isGap = nowMs < this.#lastTickMs || nowMs - this.#lastTickMs > LONGEST_TICK_MS
    if (this.#sinceMs === null || isGap) this.#sinceMs = nowMs
    this.#lastTickMs = nowMs
    return nowMs - this.#sinceMs
  }

  /** Postgres or Redis was out of reach, so reports may have gone unheard. */
  lapse(): void {
    this.#sinceMs = null
  }
}
