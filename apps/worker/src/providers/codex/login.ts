import { z } from 'zod'
import { hashAccount } from '../account-hash'
import { type Account, environmentFor } from '../agent-cli'
import { optionalText, orNull } from '../field-schemas'
import type { ProviderContext } from '../provider'
import { askAppServer } from './app-server'
import { cli } from './cli'

const accountSchema = z.object({
  account: z.object({ type: z.string(), email: optionalText, planType: optionalText }).nullable(),
  /** False if the user has set up a model provider of their own. */
  requiresOpenaiAuth: z.boolean().catch(true),
  userId: optionalText,
  workspaceRouting: orNull(z.object({ chatgptAccountId: optionalText })),
})

export async function readLogin({ env, stateDir }: ProviderContext): Promise<Account | null> {
  const { account, requiresOpenaiAuth, userId, workspaceRouting } = await askAppServer(
    { env: environmentFor(cli, 'subscription', env), stateDir },
    { method: 'account/read', params: {} },
    accountSchema,
  )
  if (account?.type === 'chatgpt' && requiresOpenaiAuth) {
    // One person has a separate quota in each workspace.
    const person = userId ?? account.email
    return {
      accountHash: person && hashAccount(cli.provider, `${person} ${workspaceRouting?.chatgptAccountId}`),
      billing: 'subscription',
      plan: account.planType,
      hasMeter: true,
    }
  }
  // `codex exec` signs in with CODEX_API_KEY, though the app server does not report it. It ignores OPENAI_API_KEY.
  const hasKey = account || !requiresOpenaiAuth || env.CODEX_API_KEY
  return hasKey ? { accountHash: null, billing: 'api-key', plan: null, hasMeter: false } : null
}
