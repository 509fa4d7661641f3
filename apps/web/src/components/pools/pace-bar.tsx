import type { ReactNode } from 'react'
import type { PoolWindow } from '@/client/views'
import { cn } from '../ui/class-names'
import { percent } from './pace-words'

const USED = 'bg-ink/70'
const TICK = 'w-0.5 rounded-full bg-ink'

export function PaceBar({ window, load }: { window: PoolWindow; load: number }): ReactNode {
  const { name, usedPct, elapsedPct, isPacing } = window
  const usedWidth = Math.min(100, usedPct)
  const loadWidth = isPacing ? Math.min(load, 100 - usedWidth) : 0
  const parts = [
    `${name}: ${percent(usedPct)} used`,
    loadWidth > 0 && `a flat penalty of ${load} points for work in flight`,
    elapsedPct !== null && `${percent(elapsedPct)} of the window gone`,
  ]
  const label = parts.filter(Boolean).join(', ')
  return (
    <div role="img" aria-label={label} title={label} className="relative flex h-5 items-center">
      <div className="flex h-2.5 w-full overflow-hidden rounded-xs bg-line">
        <div
          className={cn('transition-[width]', usedPct >= 100 ? 'bg-warn' : USED)}
          style={{ width: `${usedWidth}%` }}
        />
        <div className="hatched" style={{ width: `${loadWidth}%` }} />
      </div>
      {elapsedPct !== null && (
        <div className={cn(TICK, 'absolute inset-y-0 -ml-px ring-1 ring-panel')} style={{ left: `${elapsedPct}%` }} />
      )}
    </div>
  )
}

export function PaceLegend(): ReactNode {
  const keys = [
    ['Used', cn(USED, 'h-2.5 w-4 rounded-xs')],
    ['In flight (a flat penalty, not measured)', 'hatched h-2.5 w-4 rounded-xs bg-line'],
    ['Share of the window gone', cn(TICK, 'h-3.5')],
  ]
  return (
    <ul aria-label="Key to the bars" className="flex flex-wrap gap-x-5 gap-y-1 text-xs text-muted">
      {keys.map(([label, look]) => (
        <li key={label} className="flex items-center gap-1.5">
          <span className={look} /> {label}
        </li>
      ))}
    </ul>
  )
}
