import type { MockAccount } from './account'

export interface MockRequest {
  credential: string
  body: unknown
}

export type StreamedEvent = { type: string } & Record<string, unknown>

export type Reply = { status?: number; headers?: Record<string, string | number> } & (
  | { json: unknown }
  | { events: StreamedEvent[] }
)

/** An API's handlers, by method and path: `POST /v1/messages`. */
export type Routes = Record<string, (account: MockAccount, request: MockRequest) => Reply>
