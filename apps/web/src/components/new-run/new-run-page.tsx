'use client'

import { taskSchema } from '@paceline/engine/rules'
import { useMutation, useQuery } from '@tanstack/react-query'
import { useRouter } from 'next/navigation'
import type { FormEvent, ReactNode } from 'react'
import { api, client } from '@/client/api'
import { stepPath } from '@/client/paths'
import type { Project } from '@/client/views'
import { PickPreview } from '../pick/pick-preview'
import { ProjectFields } from '../projects/project-fields'
import { Button } from '../ui/button'
import { Choice } from '../ui/fields'
import { ErrorNotice, Loaded } from '../ui/loaded'
import { Columns, PageHeader, Panel } from '../ui/panel'
import { ChecksField } from './checks-field'
import { type DraftProps, forgetDraft, pickQueryOf, taskOf, useDraft } from './draft'
import { Options } from './options'
import { PromptField } from './prompt-field'
import { useAttachments } from './use-attachments'

const LANES = [
  { lane: 'build', label: 'Change code', hint: 'Passes only if files changed.' },
  { lane: 'analyze', label: 'Answer a question', hint: 'Reads the project and reports back.' },
] as const

function LaneField({ draft, edit }: DraftProps): ReactNode {
  return (
    <fieldset aria-label="Kind of task" className="grid gap-2 sm:grid-cols-2">
      {LANES.map(({ lane, ...words }) => (
        <Choice
          key={lane}
          type="radio"
          name="lane"
          checked={draft.lane === lane}
          onChange={() => edit({ lane })}
          className="rounded-md border px-3 py-2 hover:bg-wash/60 has-checked:border-ink/60 has-checked:bg-wash/60"
          {...words}
        />
      ))}
    </fieldset>
  )
}

function TaskForm({ projects }: { projects: Project[] }): ReactNode {
  const router = useRouter()
  const form = useDraft()
  const { draft, edit } = form
  const attachments = useAttachments((attachmentNames) => edit({ attachmentNames }))
  // With several projects, a guess could send an agent to edit the wrong one.
  const project = projects.length === 1 ? projects[0] : projects.find(({ name }) => name === draft.project)
  const pickQuery = pickQueryOf(draft, project?.name)

  const start = useMutation({
    mutationFn() {
      const { lane, effort, route } = pickQuery
      const files = attachments.files.map(({ name, base64 }) => ({ name, base64 }))
      const task = taskSchema.safeParse({ ...taskOf(draft), lane, effort, route, attachments: files })
      if (!project)
        throw new Error(projects.length > 0 ? 'Choose a project.' : 'Add a project for the agent to work in.')
      if (!task.success) throw new Error([...new Set(task.error.issues.map(({ message }) => message))].join(' '))
      return client.runs.start.mutate({ ...task.data, project: project.name, idempotencyKey: draft.idempotencyKey })
    },
    onSuccess: () => forgetDraft(draft),
  })
  const isBusy = start.isPending || start.isSuccess || attachments.isReading

  function submit(event: FormEvent): void {
    event.preventDefault()
    if (!isBusy) start.mutate(undefined, { onSuccess: ({ shortId }) => router.push(stepPath({ shortId, step: null })) })
  }

  return (
    <Columns
      aside={
        <Panel title="Where it would go now">
          <PickPreview task={pickQuery} withCandidates />
        </Panel>
      }
    >
      <form onSubmit={submit} className="divide-y rounded-lg border bg-panel">
        <div className="space-y-5 p-4">
          <LaneField {...form} />
          <ProjectFields projects={projects} chosen={project} onChoose={(name) => edit({ project: name })} />
          <PromptField {...form} attachments={attachments} />
          <ChecksField {...form} />
        </div>
        <Options {...form} />
        <div className="space-y-3 px-4 py-3">
          <ErrorNotice error={start.error} />
          <div className="flex items-center justify-end gap-3">
            <span className="hidden text-xs text-muted md:inline">Ctrl or ⌘ + Enter</span>
            <Button type="submit" variant="primary" busy={isBusy}>
              Start run
            </Button>
          </div>
        </div>
      </form>
    </Columns>
  )
}

export function NewRunPage(): ReactNode {
  const list = useQuery(api.projects.list.queryOptions())
  return (
    <>
      <PageHeader title="New run" />
      <Loaded query={list}>{({ projects }) => <TaskForm projects={projects} />}</Loaded>
    </>
  )
}
