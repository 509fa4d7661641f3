import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import which from 'which'
import type { Home } from '../home'

export interface Program {
  path: string
  version: string
}

/** A server program that the stack needs, and what each package manager calls it. */
export interface Need {
  title: 'Postgres' | 'Redis'
  program: string
  urlVariable: 'DATABASE_URL' | 'REDIS_URL'
  /** The versions that will do, in words. */
  wanted: string
  packages: { conda: string; brew: string; apt: string }
  condaPrefix: string
  otherDirs: string[]
  fits(program: Program): boolean
}

const BREW_ROOTS = ['/opt/homebrew/opt', '/usr/local/opt', '/home/linuxbrew/.linuxbrew/opt']
const OLDEST_POSTGRES = 14

/** Shared by all homes, and safe to delete. */
const privatePrefix = (name: string): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'paceline', name)

/** The `bin` folders of a folder's versioned children, newest first. */
function binDirs(parent: string, namePrefix = ''): string[] {
  return (existsSync(parent) ? readdirSync(parent) : [])
    .filter((name) => name.startsWith(namePrefix))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(parent, name, 'bin'))
}

export function postgresDataDir(home: Home): string {
  return join(home.dir, 'postgres')
}

export function initdbBeside(postgres: Program): string {
  return join(dirname(realpathSync(postgres.path)), 'initdb')
}

/** Data that one major version wrote can be opened by no other. */
export function postgresNeed(home: Home): Need {
  const versionFile = join(postgresDataDir(home), 'PG_VERSION')
  const dataMajor = existsSync(versionFile) ? Number.parseInt(readFileSync(versionFile, 'utf8'), 10) : null
  return {
    title: 'Postgres',
    program: 'postgres',
    urlVariable: 'DATABASE_URL',
    wanted: dataMajor ? `${dataMajor} (which wrote ${postgresDataDir(home)})` : `${OLDEST_POSTGRES} or later`,
    packages: dataMajor
      ? { conda: `postgresql=${dataMajor}`, brew: `postgresql@${dataMajor}`, apt: `postgresql-${dataMajor}` }
      : { conda: 'postgresql', brew: 'postgresql@17', apt: 'postgresql' },
    condaPrefix: privatePrefix(`postgres-${dataMajor ?? 'latest'}`),
    otherDirs: [
      ...binDirs('/usr/lib/postgresql'),
      ...BREW_ROOTS.flatMap((root) => binDirs(root, 'postgresql')),
      ...binDirs(privatePrefix(''), 'postgres-'),
    ],
    fits(program) {
      const major = Number.parseInt(program.version, 10)
      return dataMajor ? major === dataMajor : major >= OLDEST_POSTGRES && existsSync(initdbBeside(program))
    },
  }
}

export function redisNeed(): Need {
  return {
    title: 'Redis',
    program: 'redis-server',
    urlVariable: 'REDIS_URL',
    wanted: '6 or later',
    packages: { conda: 'redis-server', brew: 'redis', apt: 'redis-server' },
    condaPrefix: privatePrefix('redis'),
    otherDirs: [...BREW_ROOTS, privatePrefix('')].map((root) => join(root, 'redis', 'bin')),
    fits: ({ version }) => Number.parseInt(version, 10) >= 6,
  }
}

export async function findProgram(need: Need): Promise<Program | null> {
  const onPath = (await which(need.program, { all: true, nothrow: true })) ?? []
  const elsewhere = need.otherDirs.map((dir) => join(dir, need.program)).filter((path) => existsSync(path))
  for (const path of [...onPath, ...elsewhere]) {
    const { stdout } = await execa(path, ['--version'], { reject: false })
    const version = stdout?.match(/\d+(\.\d+)+/)?.[0]
    if (version && need.fits({ path, version })) return { path, version }
  }
  return null
}
