'use client'

import { Check, Copy } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { Button } from './button'
import { cn } from './class-names'

const CONFIRM_MS = 1500

export function CopyButton({ label, text }: { label: string; text: () => string }): ReactNode {
  const [state, setState] = useState<'absent' | 'ready' | 'copied'>('absent')
  useEffect(() => {
    // Browsers offer the clipboard only on HTTPS and loopback.
    if (!navigator.clipboard || state === 'ready') return undefined
    const timer = setTimeout(() => setState('ready'), state === 'copied' ? CONFIRM_MS : 0)
    return () => clearTimeout(timer)
  }, [state])
  return (
    <Button
      variant="ghost"
      size="icon"
      className={cn(state === 'absent' && 'invisible')}
      title={label}
      aria-label={state === 'copied' ? 'Copied' : label}
      onClick={() => navigator.clipboard.writeText(text()).then(() => setState('copied'))}
    >
      {state === 'copied' ? <Check /> : <Copy />}
    </Button>
  )
}

/** A line for the person to run. */
export function Command({ text }: { text: string }): ReactNode {
  return (
    <div className="flex items-center justify-between gap-2 rounded-md border bg-wash py-0.5 pr-0.5 pl-3">
      <code className="min-w-0 py-1 text-xs wrap-anywhere">{text}</code>
      <CopyButton label={`Copy ${text}`} text={() => text} />
    </div>
  )
}

/** Verbatim text in a box that scrolls. A log opens at its end, where the cause usually is. */
export function Output({ label, text, opensAtEnd }: { label: string; text: string; opensAtEnd?: boolean }): ReactNode {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className={cn(
        'flex max-h-96 overflow-y-auto rounded-md border bg-page',
        opensAtEnd ? 'flex-col-reverse' : 'flex-col',
      )}
    >
      <pre className="p-3 text-xs leading-5 whitespace-pre-wrap wrap-anywhere">{text}</pre>
    </section>
  )
}
