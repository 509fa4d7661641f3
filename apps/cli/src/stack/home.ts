import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import type { z } from 'zod'
import { CliError } from '../cli-error'

/** The folder that holds all of one stack's data. */
export interface Home {
  dir: string
  tokenFile: string
  workerDir: string
  logsDir: string
  secretsDir: string
  /** What is running now: the lock, the address and each part's process. */
  runDir: string
  lockDir: string
  addressFile: string
}

export function homeAt(dir: string): Home {
  return {
    dir,
    tokenFile: join(dir, 'token'),
    workerDir: join(dir, 'worker'),
    logsDir: join(dir, 'logs'),
    secretsDir: join(dir, 'secrets'),
    runDir: join(dir, 'run'),
    lockDir: join(dir, 'run', 'lock'),
    addressFile: join(dir, 'run', 'address.json'),
  }
}

export function currentHome(): Home {
  return homeAt(resolve(process.env.PACELINE_HOME || join(homedir(), '.paceline')))
}

export function demoHomeOf(home: Home): Home {
  return homeAt(join(home.dir, 'demo'))
}

export function createHome(home: Home): void {
  try {
    for (const dir of [home.workerDir, home.logsDir, home.secretsDir, home.runDir]) {
      mkdirSync(dir, { recursive: true, mode: 0o700 })
    }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    throw new CliError(`Cannot keep data in ${home.dir} (${code}). Set PACELINE_HOME to a folder you can write to.`, 2)
  }
}

export function logFileOf(home: Home, name: string): string {
  return join(home.logsDir, `${name}.log`)
}

export function writePrivateFile(file: string, text: string): void {
  writeFileAtomic.sync(file, text, { mode: 0o600 })
}

/** Made on first use, and the same from then on. */
export function secretOf(home: Home, name: string): { file: string; value: string } {
  const file = join(home.secretsDir, name)
  if (!existsSync(file)) writePrivateFile(file, randomBytes(32).toString('hex'))
  return { file, value: readFileSync(file, 'utf8').trim() }
}

/** Null if the record is missing, or was cut short by a crash. */
export function readRecord<T>(file: string, schema: z.ZodType<T>): T | null {
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')))
  } catch {
    return null
  }
}
