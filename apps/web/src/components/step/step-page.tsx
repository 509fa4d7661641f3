'use client'

import { useMutation, useQuery } from '@tanstack/react-query'
import { useParams, useRouter, useSearchParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import { stepPath } from '@/client/paths'
import { setSearchParams } from '@/client/search-params'
import type { Run, Step } from '@/client/views'
import { NeedsYou } from '../overview/needs-you'
import { AllRunsLink } from '../runs/run-page'
import { Button, ButtonLink } from '../ui/button'
import { Loaded } from '../ui/loaded'
import { Notice } from '../ui/notice'
import { Columns } from '../ui/panel'
import { Result } from './result'
import { StepFacts } from './step-facts'
import { StepHeader } from './step-header'
import { StepTabs } from './step-tabs'

function StepView({
  run,
  stepId,
  onDelete,
}: {
  run: Run & { steps: Step[] }
  stepId: string
  onDelete(): Promise<unknown>
}): ReactNode {
  const askedNumber = Number(useSearchParams().get('attempt'))
  const step = run.steps.find(({ id }) => id === stepId.toLowerCase())
  if (!step) {
    const toRun = (
      <ButtonLink size="small" href={stepPath({ ...run, step: null })}>
        Open the run
      </ButtonLink>
    )
    return (
      <Notice tone="bad" action={toRun}>
        Run {run.shortId} has no step "{stepId}".
      </Notice>
    )
  }
  const earlier = step.attempts.slice(0, -1).find(({ number }) => number === askedNumber)
  const attempt = earlier ?? step.attempts.at(-1)
  return (
    <>
      <StepHeader run={run} step={step} onDelete={onDelete} />
      <Columns aside={<StepFacts run={run} step={step} attempt={attempt} />}>
        {run.decisions.length > 0 && <NeedsYou decisions={run.decisions} />}
        {earlier && (
          <Notice
            tone="neutral"
            action={
              <Button size="small" onClick={() => setSearchParams({ attempt: null }, 'push')}>
                Show the latest
              </Button>
            }
          >
            This is attempt {earlier.number} of {step.attempts.length}.
          </Notice>
        )}
        <Result run={run} step={step} earlier={earlier} />
        <StepTabs step={step} attempt={attempt} />
      </Columns>
    </>
  )
}

export function StepPage(): ReactNode {
  const params = useParams<{ run: string; step: string }>()
  const router = useRouter()
  const remove = useMutation(api.runs.delete.mutationOptions({ onSuccess: () => router.replace('/runs') }))
  // Reading a run that is being deleted would flash "no such run" on the way out.
  const enabled = !remove.isPending && !remove.isSuccess
  const query = useQuery(api.runs.get.queryOptions({ run: params.run }, { enabled }))
  return (
    <Loaded query={query} ifMissing={<AllRunsLink />}>
      {(run) => <StepView run={run} stepId={params.step} onDelete={() => remove.mutateAsync({ run: run.shortId })} />}
    </Loaded>
  )
}
