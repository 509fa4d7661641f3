import { CircleCheck, CircleDashed, CircleX, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { cn } from './class-names'

type Tone = 'neutral' | 'good' | 'warn' | 'bad' | 'busy'

const TONES: Record<Tone, { icon: LucideIcon; colour: string }> = {
  neutral: { icon: CircleDashed, colour: 'text-muted' },
  good: { icon: CircleCheck, colour: 'text-good' },
  warn: { icon: TriangleAlert, colour: 'text-warn' },
  bad: { icon: CircleX, colour: 'text-bad' },
  busy: { icon: LoaderCircle, colour: 'text-busy' },
}

export interface StateLook {
  tone: Tone
  icon?: LucideIcon
}

export function StateIcon({ tone, icon, className }: StateLook & { className?: string }): ReactNode {
  const Icon = icon ?? TONES[tone].icon
  return <Icon className={cn(TONES[tone].colour, Icon === LoaderCircle && 'motion-safe:animate-spin', className)} />
}

/** Colour never stands alone: a state is an icon and a word. */
export function State({ tone, icon, children }: StateLook & { children: ReactNode }): ReactNode {
  return (
    <span
      className={cn('inline-flex items-center gap-1.5 align-top font-medium whitespace-nowrap', TONES[tone].colour)}
    >
      <StateIcon tone={tone} icon={icon} />
      {children}
    </span>
  )
}

export function Tag({ children }: { children: ReactNode }): ReactNode {
  return (
    <span className="inline-flex h-5 shrink-0 items-center gap-1 rounded-sm border px-1.5 font-sans text-xs font-normal whitespace-nowrap text-muted">
      {children}
    </span>
  )
}
