'use client'

import { runStatusSchema } from '@paceline/engine/rules'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ChevronLeft, ChevronRight } from 'lucide-react'
import Link from 'next/link'
import { useSearchParams } from 'next/navigation'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { api } from '@/client/api'
import { setSearchParams } from '@/client/search-params'
import { useDebounced } from '@/client/use-debounced'
import { Button } from '../ui/button'
import { Input, Select } from '../ui/fields'
import { Loaded } from '../ui/loaded'
import { Empty, PageHeader } from '../ui/panel'
import { RunRow } from './run-row'
import { STATUSES } from './status'

const TYPING_PAUSE_MS = 200

function filterBy(name: string, value: string): void {
  setSearchParams({ [name]: value, cursor: null })
}

function Filters({ search, status, project }: Record<'search' | 'status' | 'project', string>): ReactNode {
  const known = useQuery(api.projects.list.queryOptions()).data?.projects.map(({ name }) => name) ?? []
  const searchBox = useRef<HTMLInputElement>(null)
  // The URL lags behind the keys, so it sets the box only when something else has changed it.
  useEffect(() => {
    if (searchBox.current && searchBox.current !== document.activeElement) searchBox.current.value = search
  }, [search])
  return (
    <search className="grid grid-cols-2 gap-2 md:grid-cols-[minmax(0,1fr)_10rem_12rem]">
      <Input
        ref={searchBox}
        type="search"
        aria-label="Search runs"
        placeholder="Search prompts and ids"
        maxLength={200}
        defaultValue={search}
        onChange={({ target }) => filterBy('search', target.value)}
        className="col-span-full md:col-span-1"
      />
      <Select aria-label="Status" value={status} onChange={({ target }) => filterBy('status', target.value)}>
        <option value="">Any status</option>
        {runStatusSchema.options.map((one) => (
          <option key={one} value={one}>
            {STATUSES[one].label}
          </option>
        ))}
      </Select>
      <Select aria-label="Project" value={project} onChange={({ target }) => filterBy('project', target.value)}>
        <option value="">Any project</option>
        {[...new Set([...known, project])].filter(Boolean).map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </Select>
    </search>
  )
}

function Pager({ cursor, nextCursor }: { cursor: string; nextCursor: string | null }): ReactNode {
  // A cursor leads only to older runs, so the way back is known only for pages that were reached from here.
  const [newerOf] = useState(() => new Map<string, string>())
  if (!cursor && !nextCursor) return null
  function turnTo(page: string): void {
    setSearchParams({ cursor: page }, 'push')
    scrollTo(0, 0)
  }
  function turnToOlder(page: string): void {
    newerOf.set(page, cursor)
    turnTo(page)
  }
  return (
    <nav aria-label="History" className="flex justify-end gap-2">
      <Button disabled={!cursor} onClick={() => turnTo(newerOf.get(cursor) ?? '')}>
        <ChevronLeft /> {cursor && !newerOf.has(cursor) ? 'Newest' : 'Newer'}
      </Button>
      <Button disabled={!nextCursor} onClick={() => nextCursor && turnToOlder(nextCursor)}>
        Older <ChevronRight />
      </Button>
    </nav>
  )
}

export function RunsPage(): ReactNode {
  const { search = '', project = '', cursor = '', ...params } = Object.fromEntries(useSearchParams())
  const status = runStatusSchema.safeParse(params.status?.toLowerCase()).data
  const query = {
    search: useDebounced(search, TYPING_PAUSE_MS),
    status,
    project: project || undefined,
    cursor: cursor || undefined,
  }
  const page = useQuery(api.runs.list.queryOptions(query, { placeholderData: keepPreviousData }))
  const showAll = (
    <Button size="small" onClick={() => setSearchParams({ search: null, status: null, project: null, cursor: null })}>
      Show all runs
    </Button>
  )
  const nothing =
    search || status || project || cursor ? (
      <div className="flex items-center justify-between gap-4">No run matches. {showAll}</div>
    ) : (
      <>
        There are no runs yet.{' '}
        <Link href="/runs/new" className="link text-ink">
          Start the first one
        </Link>
        .
      </>
    )
  return (
    <>
      <PageHeader title="Runs" />
      <Filters search={search} status={status ?? ''} project={project} />
      <section aria-label="Runs" className="overflow-hidden rounded-lg border bg-panel">
        <Loaded query={page} ifMissing={showAll}>
          {({ runs }) =>
            runs.length === 0 ? (
              <Empty>{nothing}</Empty>
            ) : (
              <ul className="divide-y">
                {runs.map((run) => (
                  <RunRow key={run.runId} run={run} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </section>
      <Pager cursor={cursor} nextCursor={page.isPlaceholderData ? null : (page.data?.nextCursor ?? null)} />
    </>
  )
}
