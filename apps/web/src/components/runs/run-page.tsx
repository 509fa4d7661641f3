'use client'

import { useQuery } from '@tanstack/react-query'
import { redirect, useParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import { stepPath } from '@/client/paths'
import { ButtonLink } from '../ui/button'
import { Loaded } from '../ui/loaded'

export function AllRunsLink(): ReactNode {
  return (
    <ButtonLink href="/runs" size="small">
      See all runs
    </ButtonLink>
  )
}

/** A task has one step, whose page is the run's. */
export function RunPage(): ReactNode {
  const run = useQuery(api.runs.get.queryOptions({ run: useParams<{ run: string }>().run }))
  return (
    <Loaded query={run} ifMissing={<AllRunsLink />}>
      {({ shortId, steps: [step] }) => step && redirect(stepPath({ shortId, step: step.id }))}
    </Loaded>
  )
}
