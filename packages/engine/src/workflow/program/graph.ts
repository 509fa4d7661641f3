import { ancestryOf } from './ancestry'
import { conditionProblem } from './conditions'
import { formatPath, type Report } from './issues'
import { nearest } from './nearest'
import type { Entry, Reference } from './nodes'

/** A suggestion compares an id with every other, so only the first few unknown ids get one. */
const MOST_SUGGESTIONS = 20
const LONGEST_NAMED_CYCLE = 12

type Graph = {
  entries: Entry[]
  byId: Map<string, Entry>
  /** Reports an id that is unknown, or that is not a step where one is needed. */
  find(reference: Reference, kind?: 'step'): Entry | null
  /** Says nothing of what a run already holds. */
  reportAt(reference: Pick<Reference, 'path'>, message: string): void
}

/** Checks every rule that concerns more than one node. */
export function checkGraph(entries: Entry[], report: Report): void {
  const graph = graphOf(entries, report)
  const loopOf = checkMembers(graph)
  const numbers = new Map(entries.map((entry, index) => [entry, index]))
  const numberOf = (entry: Entry | undefined): number => (entry && numbers.get(entry)) ?? -1
  for (const entry of entries) checkDependencies(graph, entry, loopOf)
  const { cycles, mayPrecede } = ancestryOf(
    entries.map((entry) =>
      [...new Set(edgesOf(entry).map(({ id }) => numberOf(graph.byId.get(id))))].filter((index) => index >= 0),
    ),
  )
  for (const cycle of cycles)
    reportCycle(
      graph,
      cycle.flatMap((index) => entries[index] ?? []),
    )

  for (const entry of entries) {
    const findAncestor = (reference: Reference): Entry | null => {
      const step = graph.find(reference, 'step')
      if (!step || entry.wrongFields.includes('dependsOn') || mayPrecede(numberOf(step), numberOf(entry))) return step
      const loop = loopOf.get(step)
      const dependency = loop && loop !== loopOf.get(entry) ? loop : step
      const fix =
        step === entry ? 'Name an earlier step.' : `Add "${dependency.node.id}" to "dependsOn", or name another step.`
      graph.reportAt(reference, `"${reference.id}" is not an ancestor of this ${entry.node.kind}. ${fix}`)
      return step
    }
    for (const reference of entry.keptApartFrom) findAncestor(reference)
    if (!entry.condition) continue
    const { value, path } = entry.condition
    const reference = { id: value.step, path: [...path, 'step'] }
    const step = entry.node.kind === 'loop' ? findMember(graph, entry, reference) : findAncestor(reference)
    const problem = step && conditionProblem(value, step)
    if (problem) report([...path, 'field' in value ? 'field' : 'evidence'], problem)
  }
}

function graphOf(entries: Entry[], report: Report): Graph {
  const byId = new Map<string, Entry>()
  const reportAt: Graph['reportAt'] = ({ path }, message) => path && report(path, message)
  for (const entry of entries) {
    const { id } = entry.node
    const first = byId.get(id)
    if (first) {
      const owner = first.path ? formatPath(first.path) : `a ${first.node.kind} of the run`
      report([...(entry.path ?? []), 'id'], `The id "${id}" is already used by ${owner}. Give this one another.`)
    } else if (id) byId.set(id, entry)
  }
  let suggestions = 0
  const find: Graph['find'] = (reference, kind) => {
    const found = byId.get(reference.id)
    if (found && (!kind || found.node.kind === kind)) return found
    if (found) reportAt(reference, `"${reference.id}" is a ${found.node.kind}. Name a step here.`)
    else {
      const meant = suggestions++ < MOST_SUGGESTIONS && nearest(reference.id, byId.keys())
      const fix = meant ? `Did you mean "${meant}"?` : 'Add it, or correct the id.'
      reportAt(reference, `The id "${reference.id}" is unknown. ${fix}`)
    }
    return null
  }
  return { entries, byId, find, reportAt }
}

/** A loop waits for its steps. */
function edgesOf({ node, dependsOn, members }: Entry): Reference[] {
  return node.kind === 'loop' ? members : dependsOn
}

/** Returns the loop of each step that is in one. */
function checkMembers({ entries, find, reportAt }: Graph): Map<Entry, Entry> {
  const loopOf = new Map<Entry, Entry>()
  for (const loop of entries)
    for (const member of loop.members) {
      const step = find(member, 'step')
      if (!step) continue
      const other = loopOf.get(step)
      if (loop.path && !step.path)
        reportAt(
          member,
          `"${member.id}" is already in the run, and a new loop holds only new steps. Add a new step for it.`,
        )
      else if (other && other !== loop)
        reportAt(member, `"${member.id}" is already in the loop "${other.node.id}". Keep it in one loop only.`)
      else loopOf.set(step, loop)
    }
  return loopOf
}

function checkDependencies({ find, reportAt }: Graph, entry: Entry, loopOf: Map<Entry, Entry>): void {
  for (const reference of entry.dependsOn) {
    const dependency = find(reference)
    const loop = dependency && loopOf.get(dependency)
    if (loop && loop !== loopOf.get(entry))
      reportAt(
        reference,
        `"${reference.id}" is inside the loop "${loop.node.id}", and this ${entry.node.kind} is not. Make it depend on the loop instead.`,
      )
  }
}

function findMember({ find, reportAt }: Graph, loop: Entry, reference: Reference): Entry | null {
  const step = find(reference, 'step')
  if (step && !loop.wrongFields.includes('steps') && !loop.members.some(({ id }) => id === reference.id))
    reportAt(reference, `"${reference.id}" is not in this loop. Add it to the loop's "steps", or read one of those.`)
  return step
}

function reportCycle({ reportAt }: Graph, cycle: Entry[]): void {
  const ids = cycle.map(({ node }) => node.id)
  const edges = cycle.map((entry, index) => edgesOf(entry).find(({ id }) => id === ids[(index + 1) % ids.length]))
  const left = ids.length - LONGEST_NAMED_CYCLE
  const named = left > 1 ? [...ids.slice(0, LONGEST_NAMED_CYCLE), `(${left} more)`] : ids
  const hint = cycle.some(({ node }) => node.kind === 'loop') ? ' A loop waits for its steps.' : ''
  reportAt(
    { path: edges.find((edge) => edge?.path)?.path ?? [] },
    `These wait for each other in a cycle: ${[...named, ids[0]].join(' -> ')}.${hint} Remove one of the dependencies.`,
  )
}
