import { closeSync, openSync, readSync, statSync } from 'node:fs'

export function fileSize(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0
}

/** The last `maxBytes` of a file as text, starting at a whole character. Empty if there is no such file. */
export function readTail(path: string, maxBytes: number): string {
  const size = fileSize(path)
  if (size === 0) return ''
  const tail = Buffer.alloc(Math.min(size, maxBytes))
  const file = openSync(path, 'r')
  try {
    const text = tail.toString('utf8', 0, readSync(file, tail, 0, tail.length, size - tail.length))
    return size > maxBytes ? text.replace(/^\uFFFD{1,3}/, '') : text
  } finally {
    closeSync(file)
  }
}
