import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { posix } from 'node:path'
import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import type { Git } from '../git/git'
import { type Fingerprint, fingerprintOf } from './fingerprint'

const MAX_WALKED_FILES = 200_000
const MAX_BLOCKING_MS = 10
/** With no git there is no ignore file to go by, and what these hold is never a step's work. */
const UNWALKED_FOLDERS = new Set(['.git', 'node_modules', '.venv', '__pycache__'])
const GITLINK_MODE = '160000'

/** A relative path with one character per byte, so that a name that is not UTF-8 still finds its file. */
export type RawPath = string
export const rawPath = (path: string): RawPath => Buffer.from(posix.join(path, '.')).toString('latin1')
export const shownPath = (path: RawPath): string => Buffer.from(path, 'latin1').toString()

export const isWithin = (path: RawPath, folder: RawPath): boolean =>
  folder === '.' || path === folder || path.startsWith(`${folder}/`)

export type Snapshot = Map<RawPath, Fingerprint>
/** Each file, with its id in git's index if git says that the file is unchanged from it. */
type Listing = Map<RawPath, string | null>

/** Reads the state of a workspace's files. It writes nothing, there or in its repository. */
export class Workspace {
  private readonly workerHome: RawPath

  constructor(
    readonly root: string,
    readonly git: Git,
    workerHome: string,
    private readonly signal: AbortSignal,
  ) {
    this.workerHome = rawPath(posix.relative(root, workerHome))
  }

  /**
   * Every file that git does not ignore, and the `declared` paths even if it does. Only files that git cannot vouch
   * for are read, and those in `earlier` that were: else committing or ignoring one would look like a change to it.
   */
  async snapshot(isGit: boolean, declared: string[], earlier: Map<RawPath, Fingerprint | null>): Promise<Snapshot> {
    const listing: Listing = new Map()
    if (isGit) await this.listRepository('.', listing)
    else await this.walk('.', listing)
    const toRead = await this.filesUnder(declared)
    for (const [path, indexId] of listing) {
      if (indexId === null || (earlier.has(path) && !earlier.get(path)?.ids.includes(indexId))) toRead.add(path)
    }
    for (const path of earlier.keys()) if (!listing.has(path)) toRead.add(path)

    const snapshot = await this.read(toRead, earlier)
    for (const [path, indexId] of listing) {
      if (indexId === null) continue
      const read = snapshot.get(path)
      snapshot.set(path, { ...read, ids: [...new Set([...(read?.ids ?? []), indexId])] })
    }
    return snapshot
  }

  /** The paths themselves, and the files in those that are folders. */
  async filesUnder(paths: string[]): Promise<Set<RawPath>> {
    const listing: Listing = new Map()
    for (const path of paths.map(rawPath)) await this.walk(path, listing.set(path, null))
    return new Set(listing.keys())
  }

  async read(paths: Set<RawPath>, earlier: Map<RawPath, Fingerprint | null>): Promise<Snapshot> {
    const snapshot: Snapshot = new Map()
    let yieldedAtMs = performance.now()
    for (const path of paths) {
      if (isWithin(path, this.workerHome)) continue
      const fingerprint = await fingerprintOf(this.absolute(path), earlier.get(path))
      if (fingerprint) snapshot.set(path, fingerprint)
      if (performance.now() - yieldedAtMs < MAX_BLOCKING_MS) continue
      await yieldToEventLoop(undefined, { signal: this.signal })
      yieldedAtMs = performance.now()
    }
    return snapshot
  }

  private absolute(path: RawPath): Buffer {
    return Buffer.concat([Buffer.from(`${this.root}/`), Buffer.from(path, 'latin1')])
  }

  private async listRepository(folder: RawPath, listing: Listing): Promise<void> {
    const dir = posix.join(this.root, shownPath(folder))
    const output = await this.git(dir, [
      'ls-files',
      '-z',
      '-v',
      '--stage',
      '--modified',
      '--others',
      '--exclude-standard',
    ])
    if (!output) throw new Error(`git cannot list the files in ${dir}. Run \`git status\` there to see why.`)
    const nested = new Set<RawPath>()
    for (const entry of output.toString('latin1').split('\0')) {
      const [, status, mode, blob, name] = /^(?:\? |(.) (\d+) (\w+) \d\t)(.+)$/s.exec(entry) ?? []
      if (name === undefined) continue
      const path = posix.join(folder, name, '.')
      if (mode === GITLINK_MODE || name.endsWith('/')) nested.add(path)
      // A modified file is listed twice: as cached (H), and then as changed.
      else listing.set(path, status === 'H' ? `${mode} ${blob}` : null)
    }
    for (const path of nested) {
      if (existsSync(this.absolute(`${path}/.git`))) await this.listRepository(path, listing)
    }
  }

  private async walk(folder: RawPath, listing: Listing): Promise<void> {
    this.signal.throwIfAborted()
    const entries = await readdir(this.absolute(folder), { withFileTypes: true, encoding: 'latin1' }).catch(() => [])
    for (const entry of entries) {
      const path = posix.join(folder, entry.name)
      if (!entry.isDirectory()) listing.set(path, null)
      else if (!UNWALKED_FOLDERS.has(entry.name)) await this.walk(path, listing)
    }
    if (listing.size > MAX_WALKED_FILES) {
      const limit = MAX_WALKED_FILES.toLocaleString('en')
      throw new Error(
        `${this.root} has over ${limit} files to compare. Use a smaller folder, or git with a .gitignore.`,
      )
    }
  }
}
