import { statfsSync } from 'node:fs'

export function freeDiskMb(path: string): number {
  const { bavail, bsize } = statfsSync(path)
  return Math.floor((bavail * bsize) / 2 ** 20)
}
