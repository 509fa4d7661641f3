// Runs before anything is installed, so it imports nothing but Node itself.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('..', import.meta.url))

/** An outer `npm install --global` or `npm pack` passes these down, and they would misdirect an inner npm. */
const OUTER_NPM = /^npm_config_(global|(global_|local_)?prefix|location|install_links|dry_run|json|omit)$/i
const NOT_SOURCE = /(^|\/)(node_modules|\.next|generated|fixtures|testing|next-env\.d\.ts)$|\.test\.ts$|\.tsbuildinfo$/

/**
 * Runs a program or one of the project's tools, and exits if it fails. Its output goes to stderr, as stdout may be JSON.
 * @param {string} program
 * @param {string[]} args
 * @returns {void}
 */
export function run(program, ...args) {
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_NPM.test(name))),
    PATH: [join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter),
    NEXT_TELEMETRY_DISABLED: '1',
    CHECKPOINT_DISABLE: '1',
    // Prisma downloads its native engine unless this names a program, though `generate` never runs it.
    PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
  }
  const { status, error } = spawnSync(program, args, { cwd: root, env, stdio: ['inherit', 2, 2] })
  if (status === 0) return
  console.error(`\nFailed: ${[program, ...args].join(' ')}${error ? ` (${error.message})` : ''}`)
  process.exit(1)
}

/**
 * The source files at or under a path, relative to the root.
 * @param {string} path
 * @returns {string[]}
 */
export function sourceFiles(path) {
  if (NOT_SOURCE.test(path)) return []
  if (!statSync(join(root, path)).isDirectory()) return [path]
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => sourceFiles(join(path, name)))
}

/**
 * Does a step unless its stamp shows that it was last done with the same inputs.
 * @param {{ stamp: string, inputs: string[] }} step
 * @param {() => void | Promise<void>} action
 * @returns {Promise<void>}
 */
export async function whenStale({ stamp, inputs }, action) {
  const hash = createHash('sha256')
  for (const file of inputs.flatMap(sourceFiles)) hash.update(`${file}\0`).update(readFileSync(join(root, file)))
  const digest = hash.digest('hex')
  const stampFile = join(root, stamp)
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === digest) return
  rmSync(stampFile, { force: true })
  await action()
  mkdirSync(dirname(stampFile), { recursive: true })
  writeFileSync(stampFile, digest)
}
