import { rmSync } from 'node:fs'
import { execa } from 'execa'
import pWaitFor from 'p-wait-for'
import which from 'which'
import { CliError } from '../../cli-error'
import type { Home } from '../home'
import { tryLock } from '../processes/lock'
import { findProgram, type Need, type Program, postgresNeed, redisNeed } from './programs'

type Argv = [string, ...string[]]

interface Installer {
  commands: Argv[]
  /** Whether it changes the machine outside Paceline's own folder. */
  systemWide: boolean
}

const has = (program: string): boolean => which.sync(program, { nothrow: true }) !== null

function installersFor(need: Need): Installer[] {
  const sudo = process.getuid?.() === 0 ? [] : ['sudo']
  const apt = (...args: string[]): Argv => [...sudo, 'apt-get', ...args] as Argv
  const condaArgs = ['create', '-qy', '-p', need.condaPrefix, '--override-channels', '-c', 'conda-forge']
  const conda = ['micromamba', 'conda'].find(has)
  const installers: Installer[] = []
  if (conda) installers.push({ commands: [[conda, ...condaArgs, need.packages.conda]], systemWide: false })
  if (has('brew')) installers.push({ commands: [['brew', 'install', need.packages.brew]], systemWide: true })
  if (has('apt-get')) {
    installers.push({ commands: [apt('update'), apt('install', '-y', need.packages.apt)], systemWide: true })
  }
  return installers
}

const lineOf = (installer: Installer): string => installer.commands.map((argv) => argv.join(' ')).join(' && ')

/** What to tell someone whose machine lacks the program. */
export function howToInstall(need: Need): string {
  const installer = installersFor(need).at(-1)
  const line = installer
    ? lineOf(installer)
    : process.platform === 'darwin'
      ? `brew install ${need.packages.brew}`
      : `sudo apt-get install -y ${need.packages.apt}`
  return `${need.title} ${need.wanted} is not installed. Set ${need.urlVariable} to a server of your own, or run:\n  ${line}`
}

async function mayRun(installer: Installer, need: Need): Promise<boolean> {
  if (!installer.systemWide) return true
  if (!process.stdin.isTTY) return installer.commands[0]?.[0] !== 'sudo'
  const { default: confirm } = await import('@inquirer/confirm')
  return confirm({ message: `Paceline needs ${need.title}. Run "${lineOf(installer)}"?` }, { output: process.stderr })
}

async function install(installer: Installer, need: Need): Promise<void> {
  console.error(`Installing ${need.title}: ${lineOf(installer)}`)
  if (!installer.systemWide) rmSync(need.condaPrefix, { recursive: true, force: true })
  for (const [program, ...args] of installer.commands) {
    const env = { DEBIAN_FRONTEND: 'noninteractive' }
    if ((await execa(program, args, { stdio: ['inherit', 2, 2], env, reject: false })).failed) return
  }
}

/** Finds the program, installing it if need be. `currentNeed` is asked again after an install, which adds folders. */
export async function ensureProgram(currentNeed: () => Need): Promise<Program> {
  const need = currentNeed()
  let program = await findProgram(need)
  for (const installer of program ? [] : installersFor(need)) {
    if (!(await mayRun(installer, need))) continue
    const release = await pWaitFor(async () => {
      const taken = await tryLock(`${need.condaPrefix}.lock`)
      return taken ? pWaitFor.resolveWith(taken) : false
    })
    if (!(await findProgram(currentNeed()))) await install(installer, need)
    release()
    program = await findProgram(currentNeed())
    if (program) break
  }
  if (!program) throw new CliError(howToInstall(need))
  return program
}

/** Installs what a start will need, while there is still a terminal to ask on. */
export async function ensurePrograms(home: Home, demo: boolean): Promise<void> {
  for (const currentNeed of [() => postgresNeed(home), redisNeed]) {
    if (demo || !process.env[currentNeed().urlVariable]) await ensureProgram(currentNeed)
  }
}
