import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { describeError, refusalCode } from '@/client/api'
import { Button } from './button'
import { Notice } from './notice'
import { Sentence } from './sentence'

type Failure = { message: string }

export function ErrorNotice({ error, action }: { error: Failure | null | undefined; action?: ReactNode }): ReactNode {
  return (
    error && (
      <Notice tone="bad" action={action}>
        <Sentence text={describeError(error)} />
      </Notice>
    )
  )
}

export function Loading(): ReactNode {
  return (
    <div role="status" aria-busy className="space-y-3 p-4 motion-safe:animate-pulse">
      <span className="sr-only">Loading</span>
      <div className="h-3 w-2/5 rounded-sm bg-line" />
      <div className="h-3 w-4/5 rounded-sm bg-line" />
      <div className="h-3 w-3/5 rounded-sm bg-line" />
    </div>
  )
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data, Failure>
  /** Offered in place of "Try again" when what was asked for does not exist. */
  ifMissing?: ReactNode
  children: (data: Data) => ReactNode
}

/** The loading and error states of a query. What was read before stays up while the server is away. */
export function Loaded<Data>({ query, ifMissing, children }: LoadedProps<Data>): ReactNode {
  const isMissing = refusalCode(query.error) === 'NOT_FOUND'
  if (query.data !== undefined && !isMissing) return children(query.data)
  if (!query.error) return <Loading />
  const retry = (
    <Button size="small" onClick={() => query.refetch()}>
      Try again
    </Button>
  )
  return (
    <div className="in-[section]:p-4">
      <ErrorNotice error={query.error} action={(isMissing && ifMissing) || retry} />
    </div>
  )
}
