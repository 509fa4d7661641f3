import { useSearchParams } from 'next/navigation'
import { Tabs } from 'radix-ui'
import type { ReactNode } from 'react'
import { setSearchParams } from '@/client/search-params'
import type { Attempt, Step } from '@/client/views'
import { Candidates } from '../pick/candidates'
import { Attempts } from './attempts'
import { Checks } from './checks'
import { SentPrompt } from './sent-prompt'
import { Transcript } from './transcript'

interface Tab {
  id: string
  label: string
  count?: number
  content: ReactNode
}

function tabsOf(step: Step, attempt: Attempt | undefined): Tab[] {
  const checks = {
    id: 'checks',
    label: 'Checks',
    count: step.evidence.length,
    content: <Checks step={step} attempt={attempt} />,
  }
  if (!attempt) return [checks]
  return [
    { id: 'transcript', label: 'Transcript', content: <Transcript key={attempt.id} attempt={attempt} /> },
    checks,
    {
      id: 'attempts',
      label: 'Attempts',
      count: step.attempts.length,
      content: <Attempts attempts={step.attempts} shown={attempt} />,
    },
    { id: 'prompt', label: 'Prompt', content: <SentPrompt attempt={attempt} /> },
    { id: 'candidates', label: 'Pools', content: <Candidates candidates={attempt.routeCandidates} /> },
  ]
}

/** A tab opens when it takes the focus, which also brings it into view. */
export function showCandidates(): void {
  const tab = document.querySelector<HTMLElement>('[data-tab=candidates]')
  tab?.focus()
  tab?.scrollIntoView({ block: 'center' })
}

export function StepTabs({ step, attempt }: { step: Step; attempt: Attempt | undefined }): ReactNode {
  const tabs = tabsOf(step, attempt)
  const asked = useSearchParams().get('tab')
  const shown = tabs.find(({ id }) => id === asked) ?? tabs[0]
  return (
    <Tabs.Root asChild value={shown?.id} onValueChange={(tab) => setSearchParams({ tab })}>
      <section aria-label="Records" className="rounded-lg border bg-panel">
        <Tabs.List
          aria-label="Records"
          className="flex gap-3 overflow-x-auto px-3 shadow-[inset_0_-1px_var(--line)] sm:gap-6 sm:px-4"
        >
          {tabs.map(({ id, label, count }) => (
            <Tabs.Trigger
              key={id}
              data-tab={id}
              value={id}
              className="h-11 border-y-2 border-transparent font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink aria-selected:border-b-ink aria-selected:text-ink"
            >
              {label} {count ? <span className="text-xs font-normal text-muted">{count}</span> : null}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {tabs.map(({ id, content }) => (
          <Tabs.Content key={id} value={id}>
            {content}
          </Tabs.Content>
        ))}
      </section>
    </Tabs.Root>
  )
}
