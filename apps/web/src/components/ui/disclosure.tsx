import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { cn } from './class-names'

interface DisclosureProps {
  summary: ReactNode
  startsOpen?: boolean
  /** For the summary's row. */
  className?: string
  children: ReactNode
}

/** What it holds is in the page only while it is open. */
export function Disclosure({ summary, startsOpen = false, className, children }: DisclosureProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen)
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className={cn('flex gap-1.5 py-0.5 [&::-webkit-details-marker]:hidden', className)}>
        <ChevronRight className={cn('mt-[3px] text-muted transition-transform', isOpen && 'rotate-90')} />
        {summary}
      </summary>
      {isOpen && children}
    </details>
  )
}
