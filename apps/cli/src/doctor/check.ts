/** A `problem` stops work, and a `note` does not. The detail of either names the fix. */
export interface Check {
  name: string
  state: 'ok' | 'note' | 'problem'
  detail: string
}

export const ok = (name: string, detail: string): Check => ({ name, state: 'ok', detail })
export const worthNoting = (name: string, detail: string): Check => ({ name, state: 'note', detail })
export const problem = (name: string, detail: string): Check => ({ name, state: 'problem', detail })
