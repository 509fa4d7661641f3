import { quoted, type Report } from './issues'
import { type Entry, references, type WrittenNodes } from './nodes'

/**
 * Makes unstarted nodes of a run wait for new ones, and returns who waits for each. A loop has no dependencies of
 * its own, so its steps wait in its place.
 */
export function addBlocks(
  written: WrittenNodes['blocks'],
  { held, added, started }: { held: Entry[]; added: Entry[]; started: Set<string> },
  report: Report,
): Record<string, string[]> {
  const heldById = new Map(held.map((entry) => [entry.node.id, entry]))
  const addedIds = new Set(added.map(({ node }) => node.id))
  const blocks: Record<string, string[]> = {}
  for (const [id, targets] of Object.entries(written ?? {})) {
    if (!addedIds.has(id)) {
      report(
        ['blocks', id],
        `${quoted(id)} is not in this fragment. Each key of "blocks" must be a new step, gate or loop.`,
      )
      continue
    }
    const named = new Set<string>()
    const waiting = new Set<string>()
    for (const target of references(targets, ['blocks', id])) {
      if (named.has(target.id)) continue
      named.add(target.id)
      const path = target.path ?? []
      const entry = heldById.get(target.id)
      const ids = entry?.node.kind === 'loop' ? entry.node.spec.steps : [target.id]
      if (addedIds.has(target.id) && !entry)
        report(path, `"${target.id}" is new too. Add "${id}" to its "dependsOn" instead.`)
      else if (!entry) report(path, `The id "${target.id}" is unknown in this run. Correct it.`)
      else if (started.has(target.id) || ids.some((member) => started.has(member)))
        report(
          path,
          `"${target.id}" has already started, so it cannot wait for "${id}". Name only what has not started.`,
        )
      else
        for (const member of ids) {
          waiting.add(member)
          heldById.get(member)?.dependsOn.push({ id, path })
        }
    }
    blocks[id] = [...waiting]
  }
  return blocks
}
