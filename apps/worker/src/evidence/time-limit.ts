import { createContext, Script } from 'node:vm'

/** Under the pause that a supervisor takes for sleep, and far under a missed heartbeat. */
export const MAX_BLOCKING_MS = 3000

const context = createContext()
const call = new Script('work()')

/** Interrupts synchronous work, which no timer can. */
export function withinTimeLimit<Value>(limitMs: number, work: () => Value): Value | 'timed-out' {
  context.work = work
  try {
    return call.runInContext(context, { timeout: Math.max(1, Math.ceil(limitMs)) })
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return 'timed-out'
    throw error
  } finally {
    context.work = null
  }
}
