import type { TRPCError } from '@trpc/server'
import { fetchRequestHandler } from '@trpc/server/adapters/fetch'
import { createOpenApiFetchHandler } from 'trpc-to-openapi'
import { authenticate } from '../auth'
import { appRouter } from '../routers'
import type { Context } from '../routers/trpc'
import { getEngine } from './engine'

async function contextOf({ headers }: Request, isRest: boolean): Promise<Context> {
  return {
    engine: getEngine(),
    caller: await authenticate(headers),
    isRest,
    idempotencyKey: headers.get('idempotency-key'),
  }
}

function onError({ error, path }: { error: TRPCError; path: string | undefined }): void {
  if (error.code === 'INTERNAL_SERVER_ERROR') console.error(`${path} failed:`, error.cause ?? error)
}

export function handleTrpc(req: Request): Promise<Response> {
  return fetchRequestHandler({
    endpoint: '/api/trpc',
    req,
    router: appRouter,
    createContext: () => contextOf(req, false),
    onError,
    allowMethodOverride: true,
  })
}

/** REST comes from the same routers. */
export function handleRest(req: Request): Promise<Response> {
  return createOpenApiFetchHandler({
    endpoint: '/api/v1',
    req,
    router: appRouter,
    createContext: () => contextOf(req, true),
    onError,
  })
}
