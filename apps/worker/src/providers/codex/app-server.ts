import { z } from 'zod'
import { askCli } from '../agent-cli'
import { findJson } from '../parse-json'
import type { ProviderContext } from '../provider'
import { cli } from './cli'

const REQUEST_ID = 2

export const errorReplySchema = z.object({ error: z.object({ message: z.string() }) })

/** Puts one JSON-RPC request to `codex app-server`, which calls no model for it. Throws on an error reply. */
export async function askAppServer<Result>(
  context: Pick<ProviderContext, 'env' | 'stateDir'>,
  request: { method: string; params: object },
  resultSchema: z.ZodType<Result>,
): Promise<Result> {
  const replySchema = z.object({ id: z.literal(REQUEST_ID), result: z.unknown().optional() }).loose()
  const reply = await askCli(cli, context, {
    args: ['app-server'],
    messages: [
      { id: 1, method: 'initialize', params: { clientInfo: { name: 'paceline', version: '1' } } },
      { method: 'initialized' },
      { id: REQUEST_ID, ...request },
    ],
    readAnswer: (stdout) => findJson(replySchema, stdout),
  })
  const result = resultSchema.safeParse(reply.result)
  if (result.success) return result.data
  const cause = errorReplySchema.safeParse(reply).data?.error.message
  if (!cause)
    throw new Error(`Codex's answer to ${request.method} has an unknown form. Update it: ${cli.installCommand}`)
  throw new Error(
    `Codex could not answer. Check the network, or sign in again with \`${cli.loginCommand}\`. It said: ${cause}`,
  )
}
