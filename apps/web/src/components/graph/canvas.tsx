import '@xyflow/react/dist/base.css'
import { MiniMap, type Node, type NodeProps, ReactFlow, ReactFlowProvider, useReactFlow } from '@xyflow/react'
import { Maximize, Minus, Plus } from 'lucide-react'
import { createContext, type KeyboardEvent, type ReactNode, use, useEffect, useMemo, useRef, useState } from 'react'
import { Button } from '../ui/button'
import { cn } from '../ui/class-names'
import { type Box, type Layout, layOut } from './layout'
import type { ShapeNode } from './shape'

export interface CanvasProps {
  shape: ShapeNode[]
  /** Fills the node's box. */
  draw(id: string): ReactNode
  /** Its colour on the minimap, and from far out. */
  colourOf?(id: string): string | undefined
  /** Where a graph that does not fit opens. */
  opensAt?: string
  /** The node to ring. The view moves to it whenever this is a new object. */
  spotlight?: { id: string } | null
}

const MARGIN = 28
const TALLEST_PX = 720
const SMALLEST_READABLE_ZOOM = 0.75
/** Further out no text can be read, so a node is a block of colour, and a click zooms in. */
const FAR_ZOOM = 0.3
/** Past this, only the nodes in view are in the page. */
const MOST_DRAWN_AT_ONCE = 60
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
}

const Drawing = createContext<Pick<CanvasProps, 'draw' | 'colourOf' | 'spotlight'> & { isFar?: boolean }>({
  draw: () => null,
})

function BoxNode({ id, data: { part } }: NodeProps<Node<Pick<Box, 'part'>>>): ReactNode {
  const { draw, colourOf, spotlight, isFar } = use(Drawing)
  if (part.kind === 'phase' || part.kind === 'fan') {
    return (
      <div className={cn('size-full rounded-xl border', part.kind === 'phase' ? 'bg-ink/3' : 'border-edge')}>
        <p className="truncate px-3 py-1.5 text-xs font-medium text-muted">
          {part.kind === 'phase' ? part.phase : `${part.parts.length} steps side by side`}
        </p>
      </div>
    )
  }
  return (
    <div
      data-node={id}
      className={cn('size-full rounded-lg', spotlight?.id === id && 'outline-2 outline-offset-2 outline-ink')}
    >
      {isFar && part.kind !== 'loop' ? (
        <div className="size-full rounded-lg bg-edge" style={{ background: colourOf?.(id) }} />
      ) : (
        draw(id)
      )}
    </div>
  )
}

function EdgesNode({ data: { edges } }: NodeProps<Node<Pick<Layout, 'edges'>>>): ReactNode {
  const arrows = useMemo(() => edges.map(({ path }) => `${path}m-4 -5l4 5l4 -5`).join(''), [edges])
  return (
    <svg aria-hidden className="size-full overflow-visible fill-none stroke-muted/70">
      <path d={arrows} strokeWidth={1.25} strokeLinejoin="round" />
    </svg>
  )
}

const nodeTypes = { box: BoxNode, edges: EdgesNode }

/** Sizes are given, so that nothing needs to be drawn to be measured. */
function flowNodes({ boxes, edges, ...whole }: Layout): Node[] {
  const sized = (width: number, height: number) => ({ width, height, measured: { width, height }, handles: [] })
  return [
    { id: ':edges', type: 'edges', position: { x: 0, y: 0 }, data: { edges }, ...sized(whole.width, whole.height) },
    ...boxes.map(({ part, x, y, width, height }) => ({
      id: part.id,
      type: 'box',
      position: { x, y },
      data: { part },
      ...sized(width, height),
    })),
  ]
}

function Viewer({ layout, draw, colourOf, opensAt, spotlight }: CanvasProps & { layout: Layout }): ReactNode {
  const flow = useReactFlow()
  const frame = useRef<HTMLElement>(null)
  const nodes = useMemo(() => flowNodes(layout), [layout])
  const [fit, setFit] = useState<'unknown' | 'whole' | 'part'>('unknown')
  const [isReady, setReady] = useState(false)
  const [isFar, setFar] = useState(false)
  const wasMoved = useRef(false)

  function zoomToFit(): number {
    const { clientWidth = 0, clientHeight = 0 } = frame.current ?? {}
    return Math.min(1, (clientWidth - MARGIN) / layout.width, (clientHeight - MARGIN) / layout.height)
  }
  function showAll(): void {
    void flow.setCenter(layout.width / 2, layout.height / 2, { zoom: zoomToFit() })
  }
  /** As near the centre as it can be without showing the void past the graph's edge. */
  function show(id: string | undefined): void {
    const box = layout.boxes.find(({ part }) => (id ? part.id === id : part.parts.length === 0))
    if (!box || !frame.current) return
    const zoom = Math.max(flow.getZoom(), SMALLEST_READABLE_ZOOM)
    function within(centre: number, length: number, viewPx: number): number {
      const half = (viewPx / 2 - MARGIN / 2) / zoom
      return length < 2 * half ? length / 2 : Math.min(Math.max(centre, half), length - half)
    }
    const x = within(box.x + box.width / 2, layout.width, frame.current.clientWidth)
    void flow.setCenter(x, within(box.y + Math.min(box.height, 120) / 2, layout.height, frame.current.clientHeight), {
      zoom,
    })
  }
  function pan(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key]
    // A dialog that a node opens is elsewhere in the page, but React passes its keys up to here.
    if (!arrow || !frame.current?.contains(event.target as Element)) return
    event.preventDefault()
    const { x, y, zoom } = flow.getViewport()
    wasMoved.current = true
    void flow.setViewport({ x: x + arrow[0] * 120, y: y + arrow[1] * 120, zoom })
  }
  const byHand = (move: () => unknown) => (): void => {
    wasMoved.current = true
    move()
  }

  // Only a new shape or size may move the view, never a new status.
  useEffect(() => {
    if (!isReady || !frame.current) return undefined
    const observer = new ResizeObserver(() =>
      // The library must first have seen the new size.
      requestAnimationFrame(() => {
        const fits = zoomToFit() >= SMALLEST_READABLE_ZOOM
        setFit(fits ? 'whole' : 'part')
        if (wasMoved.current) return
        if (fits) showAll()
        else show(opensAt)
      }),
    )
    observer.observe(frame.current)
    return () => observer.disconnect()
  }, [isReady, layout])

  useEffect(() => {
    if (isReady && spotlight) byHand(() => show(spotlight.id))()
  }, [isReady, spotlight])

  return (
    <section
      ref={frame}
      aria-label="Graph. The arrow keys move it."
      aria-busy={fit === 'unknown' || undefined}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to move it
      tabIndex={0}
      onKeyDown={pan}
      onFocus={({ target }) => {
        const id = target.matches(':focus-visible') && target.closest<HTMLElement>('[data-node]')?.dataset.node
        if (id) byHand(() => show(id))()
      }}
      style={{ height: Math.min(Math.max(layout.height + 2 * MARGIN, 200), TALLEST_PX) }}
      className="graph relative overflow-hidden rounded-b-lg bg-page -outline-offset-2 aria-busy:*:opacity-0 max-md:max-h-[75vh]"
    >
      <Drawing value={{ draw, colourOf, spotlight, isFar }}>
        <ReactFlow
          nodes={nodes}
          nodeTypes={nodeTypes}
          onInit={() => setReady(true)}
          onPaneClick={({ clientX, clientY }) => {
            const { x, y } = flow.screenToFlowPosition({ x: clientX, y: clientY })
            if (isFar) void flow.setCenter(x, y, { zoom: 1 })
          }}
          onMove={(event, { zoom }) => {
            setFar(zoom < FAR_ZOOM)
            if (event) wasMoved.current = true
          }}
          minZoom={0.02}
          maxZoom={1.5}
          onlyRenderVisibleElements={nodes.length > MOST_DRAWN_AT_ONCE}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          elementsSelectable={false}
          disableKeyboardA11y
          deleteKeyCode={null}
          panActivationKeyCode={null}
          zoomOnDoubleClick={false}
          zoomOnScroll={false}
          panOnScroll={fit === 'part'}
          preventScrolling={fit === 'part'}
          attributionPosition="top-right"
        >
          {fit === 'part' && (
            <MiniMap
              pannable
              ariaLabel="Minimap"
              maskStrokeColor="var(--ink)"
              maskStrokeWidth={1}
              width={132}
              height={132}
              onClick={(_, { x, y }) => byHand(() => flow.setCenter(x, y, { zoom: flow.getZoom() }))()}
              nodeColor={({ id, data }) =>
                (data as Partial<Box>).part?.parts.length === 0 ? (colourOf?.(id) ?? 'var(--edge)') : 'transparent'
              }
              className="overflow-hidden rounded-md border max-sm:hidden"
            />
          )}
        </ReactFlow>
      </Drawing>
      <div className="absolute bottom-3 left-3 flex rounded-md border bg-panel">
        <Button variant="ghost" size="icon" aria-label="Zoom out" onClick={byHand(() => flow.zoomOut())}>
          <Minus />
        </Button>
        <Button variant="ghost" size="icon" aria-label="Zoom in" onClick={byHand(() => flow.zoomIn())}>
          <Plus />
        </Button>
        <Button variant="ghost" size="icon" aria-label="Show the whole graph" onClick={byHand(showAll)}>
          <Maximize />
        </Button>
      </div>
    </section>
  )
}

export function Canvas(props: CanvasProps): ReactNode {
  const shapeText = JSON.stringify(props.shape)
  const layout = useMemo(() => layOut(JSON.parse(shapeText)), [shapeText])
  return (
    <ReactFlowProvider>
      <Viewer {...props} layout={layout} />
    </ReactFlowProvider>
  )
}
