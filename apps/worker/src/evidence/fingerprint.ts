import { createHash } from 'node:crypto'
import { type BigIntStats, createReadStream, lstatSync, readFileSync, readlinkSync } from 'node:fs'
import { z } from 'zod'

/** A larger file is compared by size and time, not read. */
const MAX_HASHED_BYTES = 64 * 1024 * 1024
/** Up to here, a blocking read is many times quicker than a trip through the thread pool. */
const SMALL_FILE_BYTES = 1024 * 1024
/** A file written this recently could be written again without its times changing. */
const COARSEST_TIMESTAMP_MS = 2000

export const fingerprintSchema = z.object({
  /** Mode and blob id: as git's index has them, as read from disk, or both. They differ where git converts line ends. */
  ids: z.array(z.string()),
  /** While this stays the same, the file need not be read again. */
  stamp: z.string().optional(),
})
export type Fingerprint = z.infer<typeof fingerprintSchema>

/** Null and undefined both mean that there is no such file. */
export function sameContent(a: Fingerprint | null | undefined, b: Fingerprint | null | undefined): boolean {
  return a && b ? a.ids.some((id) => b.ids.includes(id)) : !a && !b
}

/** Null if there is no file or link at the path. */
export async function fingerprintOf(path: Buffer, earlier?: Fingerprint | null): Promise<Fingerprint | null> {
  const stats = statsOf(path)
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return null
  const stamp = [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join('/')
  if (earlier?.stamp === stamp) return { ids: earlier.ids.slice(0, 1), stamp }
  const settled = Date.now() - Number(stats.ctimeMs) > COARSEST_TIMESTAMP_MS
  const id = stats.size > MAX_HASHED_BYTES ? null : await blobId(path, stats).catch(() => null)
  return { ids: [id ?? `unread ${stats.size} ${stats.mtimeNs}`], stamp: settled ? stamp : undefined }
}

function statsOf(path: Buffer): BigIntStats | null {
  try {
    return lstatSync(path, { bigint: true })
  } catch {
    return null
  }
}

async function blobId(path: Buffer, stats: BigIntStats): Promise<string> {
  const hash = createHash('sha1').update(`blob ${stats.size}\0`)
  if (stats.isSymbolicLink()) return `120000 ${hash.update(readlinkSync(path, 'buffer')).digest('hex')}`
  if (stats.size <= SMALL_FILE_BYTES) hash.update(readFileSync(path))
  else for await (const block of createReadStream(path)) hash.update(block)
  return `${stats.mode & 0o100n ? '100755' : '100644'} ${hash.digest('hex')}`
}
