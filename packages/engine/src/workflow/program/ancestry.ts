/** Who comes before whom, among nodes numbered from 0. */
export type Ancestry = {
  /** Each as the nodes on it, where every one waits for the next and the last for the first. */
  cycles: number[][]
  /** Also true where a cycle leaves it open. */
  mayPrecede(ancestor: number, node: number): boolean
}

/** One depth-first walk with a stack of its own, since a chain may be thousands of nodes long. */
export function ancestryOf(waitsFor: number[][]): Ancestry {
  const ancestors = new Map<number, bigint>()
  const stackPlaces = new Map<number, number>()
  const onNamedCycle = new Set<number>()
  const cycles: number[][] = []
  const EVERY_NODE = -1n
  for (const root of waitsFor.keys()) {
    if (ancestors.has(root)) continue
    const stack = [{ node: root, next: 0, found: 0n }]
    stackPlaces.set(root, 0)
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const parent = waitsFor[top.node]?.[top.next]
      if (parent === undefined) {
        ancestors.set(top.node, top.found | (1n << BigInt(top.node)))
        stackPlaces.delete(top.node)
        stack.pop()
        continue
      }
      const known = ancestors.get(parent)
      const place = stackPlaces.get(parent)
      if (known === undefined && place === undefined) {
        stackPlaces.set(parent, stack.length)
        stack.push({ node: parent, next: 0, found: 0n })
        continue
      }
      top.found |= known ?? EVERY_NODE
      top.next++
      if (place === undefined || onNamedCycle.has(parent) || onNamedCycle.has(top.node)) continue
      const cycle = stack.slice(place).map(({ node }) => node)
      for (const node of cycle) onNamedCycle.add(node)
      cycles.push(cycle)
    }
  }
  return {
    cycles,
    mayPrecede: (ancestor, node) =>
      ancestor !== node && (((ancestors.get(node) ?? 0n) >> BigInt(ancestor)) & 1n) === 1n,
  }
}
