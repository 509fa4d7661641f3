import type { Condition } from './definition'
import type { Graph } from './graph'

/** Null if it cannot be read, as when its step was accepted with no checked answer. */
export function readCondition(graph: Graph, condition: Condition): boolean | null {
  const { flags, checksPassed } = graph.step(condition.step)
  if ('evidence' in condition) return checksPassed
  return Object.hasOwn(flags, condition.field) ? flags[condition.field] === condition.equals : null
}

/** A clause: "the checks of fix pass". */
export function describeCondition(condition: Condition): string {
  return 'evidence' in condition
    ? `the checks of ${condition.step} pass`
    : `${condition.step} answers ${condition.field}: ${condition.equals}`
}
