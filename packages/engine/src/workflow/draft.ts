import type { Effect, RunEvent } from './events'
import { Graph } from './graph'
import {
  type NodeProgress,
  type NodeState,
  noStanding,
  type RunFields,
  type RunState,
  type RunStatus,
  type StepStatus,
} from './state'

/** A run's next state while a rule works on it. Nodes are replaced, never changed, so the store can tell which differ. */
export class Draft extends Graph {
  readonly run: RunFields
  readonly events: RunEvent[] = []
  readonly effects: Effect[] = []

  constructor(
    { nodes, ...run }: RunState,
    readonly now: Date,
  ) {
    super(nodes)
    this.run = run
  }

  get state(): RunState {
    return { ...this.run, nodes: this.nodes }
  }

  setStatus(status: RunStatus): void {
    if (status === this.run.status) return
    this.run.status = status
    this.events.push({ type: 'run-status-changed', status })
  }

  add(node: NodeState): void {
    this.byId.set(node.id, node)
  }

  change(id: string, changes: Partial<Omit<NodeProgress, 'status'> & Pick<NodeState, 'dependsOn'>>): void {
    this.add({ ...this.node(id), ...changes })
  }

  /** Moves a node to a status. What belonged to its last status is cleared, unless `more` sets it again. */
  move(id: string, status: StepStatus, more: Partial<NodeProgress> = {}): void {
    const node = { ...this.node(id), ...noStanding, ...more, status }
    this.add(node)
    this.events.push({
      type: `${node.kind}-status-changed`,
      nodeId: id,
      status,
      why: node.why,
      until: node.until?.toISOString() ?? null,
    })
  }

  /** The columns that record a person's decision. */
  decided(by: string, note: string | null): Pick<NodeProgress, 'decidedBy' | 'decidedAt' | 'note'> {
    return { decidedBy: by, decidedAt: this.now, note }
  }
}

/** A rule's answer: why it refuses its input, or null once it has applied it. */
export type Refusal = string | null
