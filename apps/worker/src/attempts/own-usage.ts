import type { AttemptFacts, Usage } from '@paceline/engine/rules'

type Used = Pick<AttemptFacts, 'sessionId' | 'usage'>

/** A resumed attempt's usage, less what earlier attempts in its conversation have reported already. */
export function ownUsage({ sessionId, usage }: Used, earlier: Used[], cumulative: (keyof Usage)[]): Usage | null {
  if (!usage) return null
  const own = { ...usage }
  const conversation = earlier.filter((attempt) => attempt.sessionId === sessionId)
  for (const counter of cumulative) {
    const reported = conversation.reduce((sum, attempt) => sum + (attempt.usage?.[counter] ?? 0), 0)
    const total = usage[counter]
    // A smaller total means that the CLI began counting again.
    if (total !== null && total >= reported) own[counter] = total - reported
  }
  return own
}
