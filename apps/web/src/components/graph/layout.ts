import { Graph, layout as runDagre } from '@dagrejs/dagre'
import { depths, flatten, groupNodes, holders, type Link, linksAmong, type Part, type ShapeNode } from './shape'

interface Point {
  x: number
  y: number
}
interface Size {
  width: number
  height: number
}
export interface Box extends Point, Size {
  part: Part
}
export interface Layout extends Size {
  /** A frame comes before what it holds. */
  boxes: Box[]
  /** `path` is in SVG's notation. */
  edges: { from: string; to: string; path: string }[]
}

/** Its boxes and bends are relative to its own corner. */
interface Block extends Size {
  boxes: Box[]
  bends: { link: Link; points: Point[] }[]
}

const WIDTH = 264
const HEIGHTS: Partial<Record<Part['kind'], number>> = { step: 84, gate: 92, stub: 32 }
const HEADERS: Partial<Record<Part['kind'], number>> = { phase: 30, fan: 30, loop: 54 }
const PADDING = 12
const GAP = 32

/** Dagre adds a hidden node for each rank that a link crosses, and takes seconds over thousands of them. */
const MOST_RANKS_CROSSED = 1200

function joined(size: Size, placed: [Block, Point][], bends: Block['bends'] = []): Block {
  const shift = <Thing extends Point>(thing: Thing, by: Point): Thing => ({
    ...thing,
    x: thing.x + by.x,
    y: thing.y + by.y,
  })
  const inner = placed.flatMap(([block, by]) =>
    block.bends.map(({ link, points }) => ({ link, points: points.map((point) => shift(point, by)) })),
  )
  const boxes = placed.flatMap(([block, by]) => block.boxes.map((box) => shift(box, by)))
  return { width: size.width, height: size.height, boxes, bends: [...bends, ...inner] }
}

/** A fan reads along its rows, and a chain down its columns. */
function grid({ kind, parts }: Part): Block {
  const gap = kind === 'fan' ? PADDING : GAP
  const columns = Math.max(3, Math.round(Math.sqrt(parts.length / 3)))
  const rows = Math.ceil(parts.length / columns)
  const placed = parts.map((part, index): [Block, Point] => {
    const [column, row] =
      kind === 'fan' ? [index % columns, Math.floor(index / columns)] : [Math.floor(index / rows), index % rows]
    const block = blockOf(part, [])
    return [block, { x: column * (block.width + gap), y: row * (block.height + gap) }]
  })
  const width = Math.max(...placed.map(([block, { x }]) => x + block.width))
  return joined({ width, height: Math.max(...placed.map(([block, { y }]) => y + block.height)) }, placed)
}

/** All of them if that is quick, and otherwise the one that sets each part's rank. */
function linksToRoute(parts: Part[], links: Link[]): Link[] {
  const among = linksAmong(parts, links)
  const ranks = depths(
    parts.map(({ id }) => id),
    among,
  )
  const span = ([from, to]: Link): number => (ranks.get(to) ?? 0) - (ranks.get(from) ?? 0)
  if (among.reduce((sum, link) => sum + span(link), 0) <= MOST_RANKS_CROSSED) return among
  return [...new Map(among.filter((link) => span(link) === 1).map((link) => [link[1], link])).values()]
}

function ranked(parts: Part[], links: Link[]): Block {
  const graph = new Graph().setGraph({ nodesep: 24, ranksep: GAP, edgesep: 12 })
  // Dagre keeps its nodes in plain objects, where an id such as "constructor" is already taken.
  const key = (id: string): string => `#${id}`
  const blocks = parts.map((part) => ({ id: part.id, ...blockOf(part, links) }))
  for (const { id, width, height } of blocks) graph.setNode(key(id), { width, height })
  const routed = linksToRoute(parts, links)
  for (const [from, to] of routed) graph.setEdge(key(from), key(to), {})
  runDagre(graph)
  const placed = blocks.map((block): [Block, Point] => {
    const { x, y } = graph.node(key(block.id))
    return [block, { x: x - block.width / 2, y: y - block.height / 2 }]
  })
  const bends = routed.map((link) => ({ link, points: graph.edge(key(link[0]), key(link[1])).points.slice(2, -2) }))
  return joined(graph.graph(), placed, bends)
}

function blockOf(part: Part, links: Link[]): Block {
  const height = HEIGHTS[part.kind]
  if (height) return { width: WIDTH, height, boxes: [{ part, x: 0, y: 0, width: WIDTH, height }], bends: [] }
  const inner = part.kind === 'fan' || part.kind === 'chain' ? grid(part) : ranked(part.parts, links)
  const header = HEADERS[part.kind]
  // A chain has no frame, only room for the links between its columns.
  if (!header) return joined({ ...inner, height: inner.height + 2 * PADDING }, [[inner, { x: 0, y: PADDING }]])
  const size = { width: inner.width + 2 * PADDING, height: inner.height + header + PADDING }
  const block = joined(size, [[inner, { x: PADDING, y: header }]])
  return { ...block, boxes: [{ part, x: 0, y: 0, ...size }, ...block.boxes] }
}

function pathBetween(from: Box, to: Box, bends: Point[]): string {
  let at = { x: from.x + from.width / 2, y: from.y + from.height }
  const end = { x: to.x + to.width / 2, y: to.y }
  let path = `M${at.x} ${at.y}`
  // From the foot of one column of a chain to the head of the next.
  if (end.y < at.y) return `${path}v${GAP / 2}H${to.x - GAP / 2}V${end.y - GAP / 2}H${end.x}V${end.y}`
  for (const next of [...bends, { x: end.x, y: end.y - 6 }]) {
    const turn = Math.max((at.y + next.y) / 2, next.y - GAP)
    path += `C${at.x} ${turn} ${next.x} ${turn} ${next.x} ${next.y}`
    at = next
  }
  return `${path}V${end.y}`
}

/** Top to bottom. Each frame is laid out alone, and then placed as one node. */
export function layOut(nodes: ShapeNode[]): Layout {
  const { parts, links } = groupNodes(nodes)
  const { width, height, boxes, bends } = ranked(parts, links)
  const boxOf = new Map(boxes.map((box) => [box.part.id, box]))
  const all = flatten(parts)
  const fanOf = holders(all.filter(({ kind }) => kind === 'fan'))
  const loopOf = holders(all.filter(({ kind }) => kind === 'loop'))
  const parentOf = new Map(all.flatMap((group) => group.parts.map(({ id }) => [id, group.id] as const)))
  const lineage = (id: string | undefined): string[] => (id ? [id, ...lineage(parentOf.get(id))] : [])
  const bendsOf = new Map(bends.map(({ link, points }) => [link.join(' '), points]))
  // A link stops at the frame of a fan, or of a loop that it enters.
  const endAt = (id: string, other: string): string =>
    (loopOf.get(id) !== loopOf.get(other) && loopOf.get(id)) || fanOf.get(id) || id

  const edges = new Map<string, Layout['edges'][number]>()
  for (const [source, target] of links) {
    const [from, to] = [endAt(source, target), endAt(target, source)]
    const [start, end] = [boxOf.get(from), boxOf.get(to)]
    if (!start || !end || edges.has(`${from} ${to}`)) continue
    const points = lineage(from).flatMap((one) => lineage(to).flatMap((other) => bendsOf.get(`${one} ${other}`) ?? []))
    edges.set(`${from} ${to}`, { from, to, path: pathBetween(start, end, points) })
  }
  return { width, height, boxes, edges: [...edges.values()] }
}
