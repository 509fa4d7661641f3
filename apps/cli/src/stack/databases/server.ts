import type { Stoppable } from '../processes/part'

/** A running Postgres or Redis. Its URL holds a password. */
export interface DatabaseServer extends Stoppable {
  url: string
}

export interface DatabaseOptions {
  /** The data is about to be thrown away, so nothing waits for the disk. */
  disposable?: boolean
  signal?: AbortSignal
}
