import { hasEnded } from '@paceline/engine/rules'
import { useMutation } from '@tanstack/react-query'
import { Ban, RotateCcw, Trash2 } from 'lucide-react'
import Link from 'next/link'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import { setSearchParams } from '@/client/search-params'
import type { Run, Step } from '@/client/views'
import { Button } from '../ui/button'
import { FormDialog } from '../ui/form-dialog'
import { ErrorNotice } from '../ui/loaded'
import { PageHeader } from '../ui/panel'
import { Time } from '../ui/time'

export function StepHeader({ run, step, onDelete }: { run: Run; step: Step; onDelete(): Promise<unknown> }): ReactNode {
  const { shortId, goal, status, project, createdAt } = run
  const cancel = useMutation(api.controls.cancel.mutationOptions())
  const rerun = useMutation(api.controls.rerun.mutationOptions())
  const canRerun = (step.status === 'failed' || step.status === 'cancelled') && status !== 'cancelling'
  const about = (
    <p className="flex flex-wrap items-baseline gap-x-3">
      <code className="text-xs">{shortId}</code>
      <Link href={`/runs?${new URLSearchParams({ project })}`} className="link">
        {project}
      </Link>
      <span>
        Sent <Time at={createdAt} />
      </span>
    </p>
  )
  function runAgain(): void {
    setSearchParams({ attempt: null })
    rerun.mutate({ run: shortId, step: step.id })
  }
  return (
    <>
      <PageHeader title={goal} about={about}>
        {canRerun && (
          <Button variant="primary" busy={rerun.isPending} onClick={runAgain}>
            <RotateCcw /> Rerun
          </Button>
        )}
        {hasEnded(status) ? (
          <FormDialog
            key="delete"
            trigger={
              <Button>
                <Trash2 /> Delete
              </Button>
            }
            title={`Delete run ${shortId}?`}
            about="Its result and transcripts go for good. The files that it changed stay as they are."
            submitLabel="Delete the run"
            isDestructive
            onSubmit={onDelete}
          />
        ) : (
          <FormDialog
            key="cancel"
            trigger={
              <Button disabled={status === 'cancelling'}>
                <Ban /> Cancel
              </Button>
            }
            title={`Cancel run ${shortId}?`}
            about="Its agent is stopped, with all that it started. Edits so far are kept, and you can rerun it."
            submitLabel="Cancel the run"
            isDestructive
            onSubmit={() => cancel.mutateAsync({ run: shortId })}
          />
        )}
      </PageHeader>
      <ErrorNotice error={rerun.error} />
    </>
  )
}
