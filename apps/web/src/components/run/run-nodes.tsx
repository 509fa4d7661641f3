import { hasEnded } from '@paceline/engine/rules'
import { Hand, LocateFixed } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import type { RunGraph } from '@/client/views'
import { LazyCanvas } from '../graph/lazy-canvas'
import { Button } from '../ui/button'
import { Input } from '../ui/fields'
import { NodeCard } from './node-card'
import { NodeList } from './node-list'
import { lookOf } from './node-state'
import { matches, needsPerson, nodesOf, type RunNode, shapeOf } from './nodes'

/** A smaller run is taken in at a glance. */
const FEWEST_TO_SEARCH = 8

/** The run's steps, gates and loops, with the means to find one. */
export function RunNodes({ run, as }: { run: RunGraph; as: 'graph' | 'list' }): ReactNode {
  const nodes = useMemo(() => nodesOf(run), [run])
  const byId = new Map(nodes.map((node) => [node.id, node]))
  const [search, setSearch] = useState('')
  const [spotlight, setSpotlight] = useState<{ id: string } | null>(null)
  const find = (text: string): RunNode[] => nodes.filter((node) => matches(node, text.trim().toLowerCase()))
  const found = find(search)
  const needy = nodes.filter(needsPerson)
  const running = nodes.filter(({ kind, status }) => kind === 'step' && status === 'running')
  const placeIn = (among: RunNode[]): number => among.findIndex(({ id }) => id === spotlight?.id)

  function lightNext(among: RunNode[]): void {
    const next = among[(placeIn(among) + 1) % among.length]
    setSpotlight(next ? { id: next.id } : null)
  }
  function goTo(among: RunNode[]): void {
    setSearch('')
    lightNext(among)
  }
  function searchFor(text: string): void {
    setSearch(text)
    const best = text.trim() && (byId.get(text.trim().toLowerCase()) ?? find(text)[0])
    setSpotlight(best ? { id: best.id } : null)
  }
  function draw(id: string): ReactNode {
    const node = byId.get(id)
    return node && <NodeCard run={run.shortId} node={node} />
  }
  function colourOf(id: string): string | undefined {
    const node = byId.get(id)
    const tone = node ? lookOf(node).tone : 'neutral'
    return tone === 'neutral' ? undefined : `var(--${tone})`
  }

  return (
    <>
      {nodes.length >= FEWEST_TO_SEARCH && (
        <search className="flex flex-wrap items-center gap-2 border-b px-3 py-2">
          <Input
            type="search"
            aria-label="Find a step"
            placeholder="Find by name, state or pool"
            value={search}
            onChange={({ target }) => searchFor(target.value)}
            onKeyDown={({ key }) => key === 'Enter' && lightNext(found)}
            className="sm:w-56"
          />
          <span role="status" className="mr-auto text-xs text-muted">
            {search.trim() &&
              (found.length === 0
                ? 'Nothing matches'
                : `${placeIn(found) + 1} of ${found.length}${found.length > 1 ? ', Enter for the next' : ''}`)}
          </span>
          {running.length > 0 && (
            <Button size="small" onClick={() => goTo(running)}>
              <LocateFixed /> Go to what runs <span className="text-muted">{running.length}</span>
            </Button>
          )}
          {needy.length > 0 && (
            <Button size="small" onClick={() => goTo(needy)}>
              <Hand className="text-warn" /> Go to what {hasEnded(run.status) ? 'failed' : 'needs me'}{' '}
              <span className="text-muted">{needy.length}</span>
            </Button>
          )}
        </search>
      )}
      {as === 'list' ? (
        <NodeList run={run.shortId} nodes={found} spotlight={spotlight} />
      ) : (
        <LazyCanvas
          shape={nodes.map(shapeOf)}
          draw={draw}
          colourOf={colourOf}
          opensAt={(needy[0] ?? running[0] ?? nodes.find(({ status }) => status !== 'passed'))?.id}
          spotlight={spotlight}
        />
      )}
    </>
  )
}
