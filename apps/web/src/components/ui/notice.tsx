import { Info } from 'lucide-react'
import type { ReactNode } from 'react'
import { cn } from './class-names'
import { StateIcon } from './state'

const BOXES = { neutral: 'bg-wash', warn: 'border-warn/30 bg-warn/6', bad: 'border-bad/30 bg-bad/6' }

export function Notice({
  tone,
  action,
  children,
}: {
  tone: keyof typeof BOXES
  action?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      className={cn('flex flex-wrap items-center gap-x-4 gap-y-2 rounded-md border px-3 py-2', BOXES[tone])}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2">
        <StateIcon tone={tone} icon={tone === 'neutral' ? Info : undefined} className="mt-[3px]" />
        <div className="min-w-0">{children}</div>
      </div>
      {action}
    </div>
  )
}
