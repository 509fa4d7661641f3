import type { InstallInfo } from '@paceline/engine/protocol'
import { CliError } from './cli-error'
import { currentHome } from './stack/home'

export type Install = Omit<InstallInfo, 'logins'> & Partial<Pick<InstallInfo, 'logins'>>

/** The agent CLIs that a worker started from this shell would find. */
export async function detectInstalls(): Promise<InstallInfo[]> {
  const { detectProviders, SetupError } = await import('@paceline/worker')
  const home = currentHome()
  try {
    return await detectProviders({ home: home.workerDir, env: process.env })
  } catch (error) {
    if (error instanceof SetupError) throw new CliError(error.message, 2)
    const { code, path } = error as NodeJS.ErrnoException
    if (!path?.startsWith(home.dir)) throw error
    throw new CliError(`Cannot use ${path} (${code}). Set PACELINE_HOME to a folder you can write to.`, 2)
  }
}

/** Null if it is signed in, or has nothing to sign in to. */
export function installFix({ status, problem, installCommand, loginCommand }: Install): string | null {
  if (status === 'broken') return problem
  if (status === 'signed-in' || !loginCommand) return null
  return `Run ${status === 'not-installed' ? `\`${installCommand}\` and ` : ''}\`${loginCommand}\`.`
}

/** Null if a CLI is signed in. It names the nearest fix: a CLI that is installed comes before one that is not. */
export function missingSignIn(installs: Install[]): string | null {
  if (installs.some(({ status }) => status === 'signed-in')) return null
  const fixable = installs.filter(installFix)
  const installed = fixable.filter(({ status }) => status !== 'not-installed')
  const fixes = (installed.length > 0 ? installed : fixable).map((one) => `  ${one.provider}: ${installFix(one)}`)
  return ['No agent CLI is signed in.', ...fixes, 'To look around without one, run `paceline up --demo`.'].join('\n')
}
