/** Lets one loop sleep until something happens. A ring that comes while the loop is busy is not lost. */
export class WakeUp {
  private rung = false
  private wake: (() => void) | null = null

  readonly ring = (): void => {
    this.rung = true
    this.wake?.()
  }

  /** Throws once `signal` is aborted. */
  async wait(atMostMs: number, signal: AbortSignal): Promise<void> {
    if (!this.rung && !signal.aborted) {
      const timer = setTimeout(this.ring, atMostMs)
      signal.addEventListener('abort', this.ring)
      await new Promise<void>((resolve) => {
        this.wake = resolve
      })
      signal.removeEventListener('abort', this.ring)
      clearTimeout(timer)
    }
    this.rung = false
    signal.throwIfAborted()
  }
}
