import { effortSchema, limits } from '@paceline/engine/rules'
import { nanoid } from 'nanoid'
import { useState } from 'react'
import { z } from 'zod'
import type { PickQuery, TaskInput } from '../../client/views'

const STORAGE_KEY = 'paceline.draft'

/** The form as typed. Numbers stay text until it is sent. */
const draftSchema = z.object({
  idempotencyKey: z.string().default(() => nanoid()),
  lane: z.enum(['build', 'analyze']).default('build'),
  project: z.string().default(''),
  prompt: z.string().default(''),
  checks: z.array(z.object({ id: z.string(), cmd: z.string() })).default([{ id: 'first', cmd: '' }]),
  checkTimeoutSec: z.string().default(String(limits.checkTimeoutSec.default)),
  effort: effortSchema.default('medium'),
  timeoutMinutes: z.string().default(''),
  retry: z.boolean().default(true),
  /** Empty, or such as "use pools codex". */
  route: z.string().default(''),
  /** The files themselves are too large to keep, but a reload should not drop them silently. */
  attachmentNames: z.array(z.string()).default([]),
})
export type Draft = z.infer<typeof draftSchema>

export interface DraftProps {
  draft: Draft
  edit(change: Partial<Draft>): void
}

function storedDraft(): Draft {
  try {
    return draftSchema.parse(JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '{}'))
  } catch {
    return draftSchema.parse({})
  }
}

function store(draft: Partial<Draft>): void {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(draft))
  } catch {
    // Storage is full or turned off. The form works without it.
  }
}

/** The next task is likely to be in the same project. */
export function forgetDraft({ project }: Draft): void {
  store({ project })
}

/** Sending the same draft twice makes one run. An edit makes it another task, with another key. */
export function useDraft(): DraftProps {
  const [draft, setDraft] = useState(storedDraft)
  function edit(change: Partial<Draft>): void {
    setDraft((before) => {
      const after = { ...before, ...change, idempotencyKey: nanoid() }
      store(after)
      return after
    })
  }
  return { draft, edit }
}

export function pickQueryOf({ lane, effort, route }: Draft, project: string | undefined): PickQuery {
  const [, filter, kind, name] = /^(use|avoid) (pools|providers) (.+)$/.exec(route) ?? []
  return { lane, effort, project, route: filter && kind ? { [kind]: { [filter]: [name] } } : {} }
}

export function taskOf(draft: Draft): Omit<TaskInput, keyof PickQuery> {
  const { prompt, retry, checks, checkTimeoutSec, timeoutMinutes } = draft
  const timeoutSec = checkTimeoutSec ? Number(checkTimeoutSec) : undefined
  return {
    prompt,
    retry,
    checks: checks.filter(({ cmd }) => cmd.trim()).map(({ cmd }) => ({ cmd, timeoutSec })),
    timeoutSec: timeoutMinutes ? Number(timeoutMinutes) * 60 : undefined,
  }
}
