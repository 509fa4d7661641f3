import type { NodeDefinition } from '../workflow/definition'
import type { NodeState, RunFields, RunState } from '../workflow/state'
import type { Queries } from './database'
import type { Node, Prisma, Run } from './generated/client'

const REMEMBERED_RUNS = 500
const REMEMBERED_NODES = 20_000

/** The columns that the rules never read, which can be large. */
export const bulkyRunColumns = { fullGoal: true, defaults: true } as const
const bulkyNodeColumns = { prompt: true, candidates: true } as const

export type RunRow = Omit<Run, keyof typeof bulkyRunColumns>

/** Reading a thousand nodes for each report would cost more than all else that a step needs. Least recent first. */
const remembered = new Map<string, { revision: string; nodes: NodeState[] }>()

/** Safe before the commit too: the revision of a transaction that is rolled back is never read. */
export function rememberNodes(runId: string, revision: string, nodes: NodeState[]): void {
  remembered.delete(runId)
  remembered.set(runId, { revision, nodes })
  let nodeCount = [...remembered.values()].reduce((sum, one) => sum + one.nodes.length, 0)
  for (const [oldest, { nodes: dropped }] of remembered) {
    if (remembered.size <= REMEMBERED_RUNS && nodeCount <= REMEMBERED_NODES) break
    remembered.delete(oldest)
    nodeCount -= dropped.length
  }
}

function nodeFromRow({
  runId,
  position,
  retryPoolId,
  retryMode,
  ...row
}: Omit<Node, keyof typeof bulkyNodeColumns>): NodeState {
  return { ...row, retry: retryPoolId ? { poolId: retryPoolId, mode: retryMode } : null } as NodeState
}

async function nodesOf(db: Queries, { id, revision }: RunRow): Promise<NodeState[]> {
  const known = remembered.get(id)
  if (known?.revision === revision) return known.nodes
  // One statement reads both, so the nodes are those of the revision that they are remembered under.
  const run = await db.run.findUnique({
    where: { id },
    select: { revision: true, nodes: { orderBy: { position: 'asc' }, omit: bulkyNodeColumns } },
  })
  const nodes = run?.nodes.map(nodeFromRow) ?? []
  if (run) rememberNodes(id, run.revision, nodes)
  return nodes
}

export async function stateOf(db: Queries, run: RunRow): Promise<RunState> {
  const {
    kind,
    status,
    paused,
    stopping,
    onUsageLimit,
    concurrency,
    attemptBudget,
    additionBudget,
    minuteBudget,
    additions,
    activeMs,
    steers,
  } = run
  const fields = {
    kind,
    status,
    paused,
    stopping,
    onUsageLimit,
    concurrency,
    attemptBudget,
    additionBudget,
    minuteBudget,
    additions,
    activeMs,
    steers,
  }
  return { ...(fields as RunFields), nodes: await nodesOf(db, run) }
}

function changingColumns({
  kind,
  spec,
  retry,
  ...columns
}: NodeState): Omit<Prisma.NodeCreateManyInput, 'runId' | 'kind' | 'spec' | 'position' | 'prompt'> {
  return { ...columns, retryPoolId: retry?.poolId ?? null, retryMode: retry?.mode ?? null }
}

/** Writes the nodes that differ, in one statement, and those that are new, whose prompts are in `added`. */
export async function saveNodes(
  db: Queries,
  runId: string,
  before: NodeState[],
  after: NodeState[],
  added: NodeDefinition[],
): Promise<void> {
  const prompts = new Map(added.map(({ id, prompt }) => [id, prompt]))
  const fresh = after.slice(before.length).map((node, index) => ({
    ...changingColumns(node),
    runId,
    kind: node.kind,
    spec: node.spec as Prisma.InputJsonObject,
    position: before.length + index,
    prompt: prompts.get(node.id) ?? '',
  }))
  if (fresh.length > 0) await db.node.createMany({ data: fresh })

  const changed = after.filter((node, index) => index < before.length && node !== before[index]).map(changingColumns)
  if (!changed[0]) return
  // The names are this file's own column names, and no input reaches them.
  const assignments = Object.keys(changed[0])
    .filter((name) => name !== 'id')
    .map((name) => `"${name}" = next."${name}"`)
  await db.$executeRawUnsafe(
    `UPDATE "Node" node SET ${assignments.join(', ')} FROM jsonb_populate_recordset(NULL::"Node", $2::jsonb) next WHERE node."runId" = $1 AND node.id = next.id`,
    runId,
    JSON.stringify(changed),
  )
}
