import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { InstallInfo } from '@paceline/engine/protocol'
import { readSettings, type Settings } from './home/settings'
import { providers } from './providers'
import type { Provider, ProviderContext } from './providers/provider'
import { userEnvironment } from './user-environment'

export interface ConfiguredProvider {
  provider: Provider
  context: ProviderContext
}

/** Leaves out those that the settings turn off with `false`. */
export function configureProviders(
  available: readonly Provider[],
  { home, env, settings }: { home: string; env: NodeJS.ProcessEnv; settings: Settings },
): ConfiguredProvider[] {
  const enabled = available.filter(({ name }) => settings.providers[name] !== false)
  return enabled.map((provider) => {
    const stateDir = join(home, 'providers', provider.name)
    mkdirSync(stateDir, { recursive: true, mode: 0o700 })
    return { provider, context: { env: userEnvironment(env), stateDir, settings: settings.providers[provider.name] } }
  })
}

export function detectInstalls(configured: ConfiguredProvider[]): Promise<InstallInfo[]> {
  return Promise.all(configured.map(({ provider, context }) => provider.detect(context)))
}

/** What a worker with this home and environment would find. It needs no Redis, and works beside a running worker. */
export async function detectProviders({ home, env }: { home: string; env: NodeJS.ProcessEnv }): Promise<InstallInfo[]> {
  return detectInstalls(configureProviders(providers, { home, env, settings: readSettings(home) }))
}
