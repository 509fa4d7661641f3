export interface Turn {
  /** Resolves when everyone ahead has left, or one of the signals aborts. */
  wait(signals: AbortSignal[]): Promise<void>
  leave(): void
}

/** A queue for each checkout, so that its default checks never share a port or a build folder with each other. */
export class CheckTurns {
  private readonly lastToLeave = new Map<string, Promise<unknown>>()

  join(checkout: string): Turn {
    const ahead = this.lastToLeave.get(checkout) ?? Promise.resolve()
    let leave = (): void => {}
    const left = new Promise<void>((resolve) => {
      leave = resolve
    })
    this.lastToLeave.set(
      checkout,
      ahead.then(() => left),
    )
    const wait = (signals: AbortSignal[]): Promise<void> =>
      new Promise((resolve) => {
        const done = (): void => {
          for (const signal of signals) signal.removeEventListener('abort', done)
          resolve()
        }
        for (const signal of signals) signal.addEventListener('abort', done)
        if (signals.some(({ aborted }) => aborted)) done()
        void ahead.then(done)
      })
    return { wait, leave }
  }
}
