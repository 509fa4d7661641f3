import type { Query } from '@tanstack/react-query'
import { useCallback, useState } from 'react'
import { api, client, queryClient } from './api'
import { useStream } from './use-stream'
import type { Run } from './views'

export type Connection = 'connecting' | 'live' | 'disconnected'

interface Changes {
  everything: boolean
  pools: boolean
  projects: boolean
  runIds: string[]
}

function touches(changes: Changes, { queryKey, state }: Query): boolean {
  if (changes.everything) return true
  if (state.status === 'error') return false
  const [router, procedure] = queryKey[0] as string[]
  if (router === 'projects') return changes.projects
  if (router === 'system') return changes.pools
  if (router === 'runs' && procedure === 'get' && state.data) return changes.runIds.includes((state.data as Run).runId)
  return true
}

const unread: Changes[] = []
let isReading = false

/** One round at a time, so that a busy server is not asked faster than it answers. */
async function readAgain(changes: Changes): Promise<void> {
  unread.push(changes)
  if (isReading) return
  isReading = true
  while (unread.length > 0) {
    const round = unread.splice(0)
    const predicate = (query: Query): boolean => round.some((one) => touches(one, query))
    // A read that is under way may have begun before the change.
    await queryClient.refetchQueries({ predicate, fetchStatus: 'fetching' }, { cancelRefetch: false })
    await queryClient.invalidateQueries({ predicate })
  }
  isReading = false
}

/** Keeps every query on the page current. */
export function useLiveChanges(): Connection {
  const [connection, setConnection] = useState<Connection>('connecting')
  useStream(
    useCallback(
      ({ onError, onStopped }) =>
        client.system.changes.subscribe(undefined, {
          onStopped,
          onData(changes) {
            setConnection('live')
            void readAgain(changes)
          },
          onConnectionStateChange({ error }) {
            if (error) setConnection('disconnected')
          },
          onError() {
            setConnection('disconnected')
            // A stream does not say why it was refused. A query does, if the sign-in has ended.
            void queryClient.invalidateQueries(api.system.status.queryFilter())
            onError()
          },
        }),
      [],
    ),
  )
  return connection
}
