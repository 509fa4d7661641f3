import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query'
import {
  createTRPCClient,
  httpBatchLink,
  httpLink,
  httpSubscriptionLink,
  isTRPCClientError,
  splitLink,
} from '@trpc/client'
import { createTRPCOptionsProxy, type TRPCOptionsProxy } from '@trpc/tanstack-react-query'
import type { AppRouter } from '../routers'

const url = '/api/trpc'

/** The code of the server's refusal, or null if no answer came. */
export function refusalCode(error: unknown): string | null {
  return (isTRPCClientError<AppRouter>(error) && error.data?.code) || null
}

export function describeError(error: { message: string }): string {
  return isTRPCClientError(error) && refusalCode(error) === null
    ? 'Paceline did not answer. Check that it is running with `paceline status`, then try again.'
    : error.message
}

function leaveIfSignedOut(error: unknown): void {
  if (refusalCode(error) === 'UNAUTHORIZED') location.replace('/sign-in')
}

/** Only the browser fetches, so the server's copy of this stays empty. */
export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: leaveIfSignedOut }),
  mutationCache: new MutationCache({ onError: leaveIfSignedOut }),
  defaultOptions: {
    // The server is often on this machine, where it answers with no network. The change stream does the retrying.
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false, staleTime: 10_000 },
    mutations: { networkMode: 'always', onSuccess: () => queryClient.invalidateQueries() },
  },
})

export const client = createTRPCClient<AppRouter>({
  links: [
    splitLink({
      condition: ({ type }) => type === 'subscription',
      true: httpSubscriptionLink({ url }),
      false: splitLink({
        // A program is too long for a URL.
        condition: ({ path }) => path.startsWith('programs.'),
        true: httpLink({ url, methodOverride: 'POST' }),
        false: httpBatchLink({ url }),
      }),
    }),
  ],
})

export const api: TRPCOptionsProxy<AppRouter> = createTRPCOptionsProxy<AppRouter>({ client, queryClient })
