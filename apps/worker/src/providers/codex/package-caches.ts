import { existsSync, mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'

const HOME_CACHES = [
  '.bun/install/cache',
  '.cargo',
  '.gradle',
  '.local/share/pnpm/store',
  '.m2',
  '.nuget/packages',
  '.yarn/berry',
  'go/pkg',
  'Library/Caches',
  'Library/pnpm/store',
]
const CACHE_VARIABLES = [
  'CARGO_HOME',
  'GOCACHE',
  'GOMODCACHE',
  'GRADLE_USER_HOME',
  'PIP_CACHE_DIR',
  'UV_CACHE_DIR',
  'YARN_CACHE_FOLDER',
]

function tryToCreate(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true })
  } catch {
    // The user's own tools could not write there either.
  }
}

/** The folders outside a project that package managers write to. */
export function packageCaches(env: NodeJS.ProcessEnv): string[] {
  const inHome = (folder: string): string => path.resolve(env.HOME ?? homedir(), folder)
  // A sandbox can only open up a folder that exists, and a first install needs these two.
  const common = [env.npm_config_cache || env.NPM_CONFIG_CACHE || '.npm', env.XDG_CACHE_HOME || '.cache'].map(inHome)
  for (const folder of common) tryToCreate(folder)
  const others = [...HOME_CACHES, ...CACHE_VARIABLES.flatMap((name) => env[name] || [])].map(inHome)
  return [...new Set([...common, ...others])].filter((folder) => existsSync(folder))
}
