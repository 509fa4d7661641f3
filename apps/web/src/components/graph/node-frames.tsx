import { Repeat } from 'lucide-react'
import type { ReactNode } from 'react'
import { cn } from '../ui/class-names'
import { Sentence } from '../ui/sentence'

/** The library passes the pointer through its nodes to the pane, so each frame takes it back. */
export const STEP_CARD =
  'pointer-events-auto flex size-full flex-col justify-center gap-0.5 rounded-lg border border-edge bg-panel px-3 text-xs leading-5'

interface FrameProps {
  id: string
  /** Beside its name. */
  state?: ReactNode
  className?: string
}

export function GateFrame({
  id,
  state,
  className,
  icon,
  children,
}: FrameProps & { icon: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="pointer-events-auto flex size-full flex-col items-center text-xs leading-5">
      <div className="relative grid size-10 shrink-0 place-items-center">
        <div className={cn('absolute size-7 rotate-45 rounded-sm border-[1.5px] border-edge bg-panel', className)} />
        <span className="relative">{icon}</span>
      </div>
      <div className="flex max-w-full items-center gap-2 px-1">
        <span title={id} className="truncate text-sm font-medium">
          {id}
        </span>{' '}
        {state}
      </div>
      <div className="nopan flex h-8 max-w-full items-center gap-1.5 px-1 text-muted">{children}</div>
    </div>
  )
}

export function LoopFrame({
  id,
  state,
  className,
  rounds,
  until,
}: FrameProps & { rounds: string; until: string }): ReactNode {
  return (
    <div
      className={cn(
        'size-full rounded-xl border-[1.5px] border-dashed border-edge px-3 py-1.5 text-xs leading-5',
        className,
      )}
    >
      <div className="pointer-events-auto flex items-center gap-1.5">
        <Repeat className="text-muted" />
        <span title={id} className="mr-auto truncate text-sm font-medium">
          {id}
        </span>{' '}
        {state}
      </div>
      <p title={`until ${until}`} className="pointer-events-auto truncate text-muted">
        <span className="font-medium text-ink">{rounds}</span>, until <Sentence text={until} />
      </p>
    </div>
  )
}
