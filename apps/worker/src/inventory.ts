import type { InstallInfo, LoginInfo } from '@paceline/engine/protocol'
import { type ConfiguredProvider, detectInstalls } from './provider-setup'

export type FoundLogin = ConfiguredProvider & { login: LoginInfo }

/** The agent CLIs and logins on this machine, as last seen. */
export class Inventory {
  private installs: InstallInfo[] = []
  private readonly logins = new Map<string, LoginInfo[]>()
  private first: Promise<unknown> | undefined
  private latest: Promise<unknown> = Promise.resolve()
  private queued: Promise<InstallInfo[]> | null = null

  constructor(private readonly configured: ConfiguredProvider[]) {}

  /** Looks again. A look under way may predate a sign-in, so callers share the one that starts after it. */
  take(): Promise<InstallInfo[]> {
    this.queued ??= this.latest.then(async () => {
      this.queued = null
      this.installs = await detectInstalls(this.configured)
      for (const { provider, status, logins } of this.installs) {
        // A CLI that did not answer this once has not signed anyone out.
        if (status !== 'broken') this.logins.set(provider, logins)
      }
      return this.installs
    })
    this.latest = this.queued.catch(() => {})
    this.first ??= this.latest
    return this.queued
  }

  /** Waits for the first look, and looks again before it gives up. Throws, naming the fix, if there is no such login. */
  async findLogin(name: string, providerName?: string): Promise<FoundLogin> {
    await (this.first ?? this.take())
    if (!this.knownLogin(name, providerName)) await this.take()
    const found = this.knownLogin(name, providerName)
    if (found) return found
    const install = this.installs.find(({ provider }) => provider === (providerName ?? name.split(':')[0]))
    throw new Error(`This worker has no login named ${name}. ${advice(install)}`)
  }

  private knownLogin(name: string, providerName?: string): FoundLogin | null {
    for (const configured of this.configured) {
      if (providerName && configured.provider.name !== providerName) continue
      const login = this.logins.get(configured.provider.name)?.find((candidate) => candidate.name === name)
      if (login) return { ...configured, login }
    }
    return null
  }
}

function advice(install: InstallInfo | undefined): string {
  if (install?.status === 'not-installed' && install.installCommand) {
    return `Its CLI is not installed. Run: ${install.installCommand}`
  }
  if (install?.status === 'broken') return `Its CLI did not answer: ${install.problem}`
  return install?.loginCommand ? `Sign in with: ${install.loginCommand}` : 'Run `paceline doctor` to see what it has.'
}
