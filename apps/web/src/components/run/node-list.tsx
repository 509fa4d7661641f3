import { Diamond, Repeat } from 'lucide-react'
import Link from 'next/link'
import { type ReactNode, useEffect, useRef } from 'react'
import { stepPath } from '@/client/paths'
import { GateButtons } from '../approvals/gate-buttons'
import { PoolName } from '../pools/pool-name'
import { VerdictTag } from '../runs/status'
import { cn } from '../ui/class-names'
import { Sentence } from '../ui/sentence'
import { Tag } from '../ui/state'
import { Time } from '../ui/time'
import { gateWords } from './node-card'
import { NodeState, StepFlag } from './node-state'
import type { RunNode } from './nodes'

const MOST_NAMED = 4

function waitsFor({ dependsOn }: RunNode): string | null {
  const more = dependsOn.length > MOST_NAMED ? ` and ${dependsOn.length - MOST_NAMED} more` : ''
  return dependsOn.length > 0 ? `After ${dependsOn.slice(0, MOST_NAMED).join(', ')}${more}.` : null
}

function wordsOf(node: RunNode): string | null {
  if (node.kind === 'gate') return gateWords(node)
  if (node.kind === 'loop') return node.why ?? `It repeats until ${node.condition}.`
  return node.why ?? (node.status === 'pending' ? waitsFor(node) : null)
}

function NodeRow({ run, node }: { run: string; node: RunNode }): ReactNode {
  const words = wordsOf(node)
  return (
    <div className="min-w-0 space-y-0.5">
      <div className="flex items-start justify-between gap-3">
        {node.kind === 'step' ? (
          <Link
            href={stepPath({ shortId: run, step: node.id })}
            prefetch={false}
            className="min-w-0 font-medium wrap-anywhere after:absolute after:inset-0"
          >
            {node.label}
          </Link>
        ) : (
          <span className="flex min-w-0 flex-wrap items-center gap-x-2">
            <span className="font-medium wrap-anywhere">{node.id}</span>
            <Tag>
              {node.kind === 'gate' ? <Diamond /> : <Repeat />}
              {node.kind === 'gate' ? 'gate' : `round ${node.round} of ${node.maxRounds}`}
            </Tag>
          </span>
        )}
        <NodeState node={node} />
      </div>
      {words && (
        <p className="line-clamp-2 text-muted wrap-anywhere">
          <Sentence text={words} />
        </p>
      )}
      {node.kind === 'step' && (
        <p className="flex flex-wrap items-center gap-x-3 gap-y-0.5 text-xs leading-5 text-muted">
          {node.phase && <span>{node.phase}</span>}
          {node.pool && <PoolName name={node.pool} simulated={node.simulated} />}
          <VerdictTag {...node} />
          <StepFlag step={node} />
          {node.until && (
            <span>
              Until <Time at={node.until} />
            </span>
          )}
        </p>
      )}
      {node.kind === 'gate' && node.status === 'waiting' && (
        <div className="flex gap-2 pt-1.5">
          <GateButtons run={run} gate={node.id} />
        </div>
      )}
    </div>
  )
}

export function NodeList({
  run,
  nodes,
  spotlight,
}: {
  run: string
  nodes: RunNode[]
  spotlight: { id: string } | null
}): ReactNode {
  const lit = useRef<HTMLLIElement>(null)
  useEffect(() => {
    if (spotlight) lit.current?.scrollIntoView({ block: 'nearest' })
  }, [spotlight])
  return (
    <ol
      aria-label="Steps"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className={cn('divide-y -outline-offset-2', nodes.length > 20 && 'max-h-[75vh] overflow-y-auto')}
    >
      {nodes.map((node) => (
        <li
          key={node.id}
          ref={node.id === spotlight?.id ? lit : undefined}
          aria-current={node.id === spotlight?.id || undefined}
          className={cn(
            'relative px-4 py-2.5 [contain-intrinsic-size:auto_3.5rem] [content-visibility:auto] last:rounded-b-lg aria-[current]:bg-wash',
            node.kind === 'step' && ['hover:bg-wash/60', node.loopId && 'pl-8'],
          )}
        >
          <NodeRow run={run} node={node} />
        </li>
      ))}
    </ol>
  )
}
