import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { execa } from 'execa'
import getPort from 'get-port'
import { demoHomeOf, homeAt } from '../../apps/cli/src/stack/home'
import { lastHolder } from '../../apps/cli/src/stack/processes/lock'
import { type PartName, recordedProcess } from '../../apps/cli/src/stack/processes/part'
import { linkTools } from './clean-path'

export const repositoryRoot = fileURLToPath(new URL('../..', import.meta.url))

export interface StackOptions {
  /** Echo pools, as in docs/providers.md. The default is one, `echo:north`, with 10% of its week used. */
  echoPools?: object[]
  /** Merged into the worker's settings.json. */
  settings?: { providers?: Record<string, unknown>; [name: string]: unknown }
  /** Added to the clean environment. */
  env?: Record<string, string>
  /** Folders added to the clean PATH. */
  pathDirs?: string[]
  demo?: boolean
  /** The CLI's entry file, if not this checkout's. */
  bin?: string
}

export function echoPool(name: string, usedPct = 10, resetsAt = new Date(Date.now() + 3 * 86_400_000)) {
  return { name, windows: [{ minutes: 10_080, usedPct, resetsAt: resetsAt.toISOString() }] }
}

/** A temporary home for the built product, with a free port and a clean environment. Nothing is started yet. */
export async function prepareStack(options: StackOptions = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'paceline-e2e-')))
  const [userHome, binDir] = [join(dir, 'user'), join(dir, 'bin')]
  const outerHome = homeAt(join(dir, 'home'))
  const home = options.demo ? demoHomeOf(outerHome) : outerHome
  const port = await getPort({ host: '127.0.0.1' })
  const url = `http://127.0.0.1:${port}`
  const bin = options.bin ?? join(repositoryRoot, 'bin/paceline.js')
  const env = {
    PATH: [binDir, ...(options.pathDirs ?? [])].join(delimiter),
    HOME: userHome,
    PACELINE_HOME: outerHome.dir,
    ...options.env,
  }

  await linkTools(binDir, home)
  mkdirSync(userHome)
  writeFileSync(join(userHome, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n')
  mkdirSync(outerHome.workerDir, { recursive: true })
  const providers = { echo: { pools: options.echoPools ?? [echoPool('north')] }, ...options.settings?.providers }
  const settings = { keepAwake: false, ...options.settings, providers }
  writeFileSync(join(outerHome.workerDir, 'settings.json'), JSON.stringify(settings))

  /** Runs `paceline`. It never rejects: look at `exitCode`, `stdout` and `stderr`. */
  function cli(args: string[], extra: { cwd?: string; env?: Record<string, string>; input?: string } = {}) {
    return execa(process.execPath, [bin, ...args], {
      cwd: extra.cwd ?? userHome,
      env: { ...env, ...extra.env },
      extendEnv: false,
      input: extra.input ?? '',
      reject: false,
    })
  }

  const token = () => readFileSync(home.tokenFile, 'utf8').trim()

  /** Calls REST as the owner (a POST if there is a body), and throws unless it succeeds. `path` follows /api/v1. */
  async function rest(path: string, body?: unknown) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${token()}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    })
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${await response.text()}`)
    return response.json()
  }

  const upArgs = ['up', '--no-open', '--port', String(port), ...(options.demo ? ['--demo'] : [])]

  return {
    /** Scratch space, removed by `stop`. */
    dir,
    home,
    userHome,
    env,
    port,
    url,
    upArgs,
    cli,
    rest,
    token,
    signInLink: async (): Promise<string> => (await rest('/sign-in-links', {})).url,

    /** Starts the stack in the background, and resolves when it is ready. */
    async up(...flags: string[]) {
      const result = await cli([...upArgs, '--background', '--json', ...flags])
      if (result.failed) throw new Error(`paceline up failed: ${result.stderr}`)
      return JSON.parse(result.stdout)
    },

    /** A new git repository with these files committed. It is not registered as a project. */
    async gitProject(files: Record<string, string> = { 'README.md': '# Sample\n' }) {
      const path = mkdtempSync(join(dir, 'project-'))
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(path, name)), { recursive: true })
        writeFileSync(join(path, name), text)
      }
      const inProject = execa({ cwd: path, env, extendEnv: false })
      await inProject`git init -q -b main`
      await inProject`git add .`
      await inProject`git commit -q --allow-empty -m Start`
      return path
    },

    /** `up` is the process that holds the coordinator and starts the others. */
    pidOf(part: PartName | 'up') {
      const id = part === 'up' ? lastHolder(home.lockDir) : recordedProcess(home, part)
      if (!id) throw new Error(`No ${part} process is recorded in ${home.dir}`)
      return id.pid
    },

    /** Stops the stack and removes its files. Agents outlive a stack, so let them end or cancel them first. */
    async stop() {
      const result = await cli(['down'])
      if (result.failed) throw new Error(`paceline down failed: ${result.stderr}`)
      rmSync(dir, { recursive: true, force: true, maxRetries: 3 })
    },
  }
}

export type Stack = Awaited<ReturnType<typeof prepareStack>>

export async function startStack(options: StackOptions = {}): Promise<Stack> {
  const stack = await prepareStack(options)
  await stack.up().catch(async (error) => {
    await stack.stop()
    throw error
  })
  return stack
}
