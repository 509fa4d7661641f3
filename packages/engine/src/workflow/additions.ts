import type { NodeDefinition } from './definition'
import type { Draft, Refusal } from './draft'
import type { Graph } from './graph'
import { reopen } from './reopen'
import { type NodeState, newNode } from './state'

function append(draft: Draft, nodes: NodeDefinition[]): void {
  const loopIds = new Map(
    nodes.flatMap((node) => (node.kind === 'loop' ? node.spec.steps.map((id) => [id, node.id] as const) : [])),
  )
  for (const node of nodes) draft.add(newNode(node, loopIds.get(node.id) ?? null))
}

export interface LaunchRun {
  type: 'launch-run'
  nodes: NodeDefinition[]
}

export function launchRun(draft: Draft, { nodes }: LaunchRun): Refusal {
  draft.events.push({ type: 'run-launched' })
  append(draft, nodes)
  return null
}

/** One that has started can be given no new dependency. */
export function hasStarted(graph: Graph, node: NodeState): boolean {
  if (node.kind === 'loop') return graph.prerequisites(node).some((step) => hasStarted(graph, step))
  return node.attemptCount > 0 || node.status === 'passed' || node.result === 'rejected'
}

/** The fragment has been validated against this state of the run. */
export interface AddNodes {
  type: 'add-nodes'
  by: string
  nodes: NodeDefinition[]
  blocks: Record<string, string[]>
}

export function addNodes(draft: Draft, { by, nodes, blocks }: AddNodes): Refusal {
  const refusal = reopen(draft, [])
  if (refusal) return refusal
  draft.events.push({ type: 'nodes-added', by, nodeIds: nodes.map(({ id }) => id) })
  Object.assign(draft.run, { kind: 'workflow', additions: draft.run.additions + 1 })
  append(draft, nodes)
  for (const [newId, blocked] of Object.entries(blocks)) {
    for (const id of blocked) draft.change(id, { dependsOn: [...new Set([...draft.node(id).dependsOn, newId])] })
  }
  return null
}
