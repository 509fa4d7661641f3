import { useQuery } from '@tanstack/react-query'
import { api } from '@/client/api'
import type { ApprovalFacts } from './views'

function proposedIds(answer: unknown): unknown[] {
  const steps: unknown[] = Array.isArray(answer) ? answer : Object(answer).steps
  return steps.map((step) => Object(step).id)
}

/** The step behind a gate whose answer holds steps that the run does not have yet. */
export function useProposer({ run, sources }: ApprovalFacts): string | undefined {
  const proposers = sources.filter(({ proposesSteps }) => proposesSteps)
  const graph = useQuery(api.runs.graph.queryOptions({ run: run.shortId }, { enabled: proposers.length > 0 }))
  const held = new Set<unknown>(graph.data?.steps.map(({ id }) => id))
  return proposers.find(({ attempts }) => proposedIds(attempts.at(-1)?.answer).some((id) => !held.has(id)))?.id
}
