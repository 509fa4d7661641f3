/** All that the layout reads of a node. */
export interface ShapeNode {
  id: string
  /** A stub stands for a node that is depended on but not drawn. */
  kind: 'step' | 'gate' | 'loop' | 'stub'
  dependsOn: string[]
  phase: string | null
  loopId: string | null
}

/** A node, or a group that is placed as one. A fan's parts have the same neighbours, and a chain's follow each other. */
export interface Part {
  id: string
  kind: ShapeNode['kind'] | 'phase' | 'fan' | 'chain'
  phase: string | null
  parts: Part[]
}

export type Link = [from: string, to: string]

const SMALLEST_FAN = 5
const SHORTEST_FOLDED_CHAIN = 16

function collect<Value>(pairs: (readonly [string, Value])[]): Map<string, Value[]> {
  const lists = new Map<string, Value[]>()
  for (const [key, value] of pairs) lists.get(key)?.push(value) ?? lists.set(key, [value])
  return lists
}

export function flatten(parts: Part[]): Part[] {
  return parts.flatMap((part) => [part, ...flatten(part.parts)])
}

/** For every id within these parts, the id of the one that holds it. */
export function holders(parts: Part[]): Map<string, string> {
  return new Map(parts.flatMap((part) => flatten([part]).map(({ id }) => [id, part.id] as const)))
}

/** The links between these parts, each once. */
export function linksAmong(parts: Part[], links: Link[]): Link[] {
  const holder = holders(parts)
  const among = new Map<string, Link>()
  for (const link of links) {
    const [from, to] = link.map((id) => holder.get(id))
    if (from && to && from !== to) among.set(`${from} ${to}`, [from, to])
  }
  return [...among.values()]
}

/** The greatest total of `cost` on any way to each id. The keys are in dependency order. */
export function depths(ids: string[], links: Link[], cost: (link: Link) => number = () => 1): Map<string, number> {
  const before = collect(links.map(([from, to]) => [to, from]))
  const known = new Map<string, number>()
  function depthOf(id: string): number {
    const depth = known.get(id) ?? Math.max(0, ...(before.get(id) ?? []).map((one) => depthOf(one) + cost([one, id])))
    known.set(id, depth)
    return depth
  }
  for (const id of ids) depthOf(id)
  return known
}

/** Puts parts that share a key into a group, if there are enough of them. */
function gather(
  parts: Part[],
  group: { kind: Part['kind']; atLeast: number },
  keyOf: (part: Part) => string | null,
): Part[] {
  return [...collect(parts.map((part) => [keyOf(part) ?? `alone:${part.id}`, part]))].flatMap(([key, members]) => {
    const [first] = members
    if (key.startsWith('alone:') || !first || members.length < group.atLeast) return members
    return { id: `${group.kind}:${first.id}`, kind: group.kind, phase: first.phase, parts: members }
  })
}

/** Wide fans and long chains become blocks, so that a large run is nearer a square than a line. */
function folded(parts: Part[], links: Link[]): Part[] {
  const before = collect(links.map(([from, to]) => [to, from]))
  const after = collect(links)
  const steps = new Set(parts.flatMap(({ id, kind }) => (kind === 'step' ? id : [])))
  const heads = new Map<string, string>()
  for (const { id } of parts) {
    const [only = '', ...others] = before.get(id) ?? []
    const follows = steps.has(id) && steps.has(only) && others.length === 0 && after.get(only)?.length === 1
    heads.set(id, (follows && heads.get(only)) || id)
  }
  const chained = gather(parts, { kind: 'chain', atLeast: SHORTEST_FOLDED_CHAIN }, ({ id }) => heads.get(id) ?? null)
  return gather(chained, { kind: 'fan', atLeast: SMALLEST_FAN }, ({ id }) =>
    steps.has(id) ? `${before.get(id)?.toSorted()}>${after.get(id)?.toSorted()}` : null,
  )
}

function inOrder(parts: Part[], links: Link[]): Part[] {
  const byId = new Map(parts.map((part) => [part.id, part]))
  return [...depths([...byId.keys()], linksAmong(parts, links)).keys()].flatMap((id) => byId.get(id) ?? [])
}

/** A phase that the run leaves and comes back to gets a frame for each visit, so that every link points down. */
function phased(parts: Part[], links: Link[]): Part[] {
  const phases = new Map(parts.map(({ id, phase }) => [id, phase]))
  const visits = depths([...phases.keys()], linksAmong(parts, links), ([from, to]) =>
    Number(phases.get(from) !== phases.get(to)),
  )
  const framed = gather(inOrder(parts, links), { kind: 'phase', atLeast: 1 }, ({ id, phase }) =>
    phase ? `${visits.get(id)} ${phase}` : null,
  )
  const tidied = framed.map((part) => (part.kind === 'phase' ? { ...part, parts: folded(part.parts, links) } : part))
  return inOrder(folded(tidied, links), links)
}

/** The nodes as a tree of groups, and their links. */
export function groupNodes(nodes: ShapeNode[]): { parts: Part[]; links: Link[] } {
  const links = nodes.flatMap(({ id, dependsOn }) => dependsOn.map((from): Link => [from, id]))
  const byLoop = collect(nodes.map((node) => [node.loopId ?? '', node]))
  function partOf({ id, kind, phase }: ShapeNode): Part {
    if (kind !== 'loop') return { id, kind, phase, parts: [] }
    const body = (byLoop.get(id) ?? []).map(partOf)
    const shared = body.every((step) => step.phase === body[0]?.phase) ? (body[0]?.phase ?? null) : null
    return {
      id,
      kind,
      phase: shared,
      parts: phased(shared ? body.map((step) => ({ ...step, phase: null })) : body, links),
    }
  }
  return { parts: phased((byLoop.get('') ?? []).map(partOf), links), links }
}
