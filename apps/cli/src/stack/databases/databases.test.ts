import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { Redis } from 'ioredis'
import pg from 'pg'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { createScratchHome } from '../../../../../scripts/scratch-home'
import { logFileOf, secretOf } from '../home'
import { endLeftovers, recordedProcess } from '../processes/part'
import { checkDatabases } from './check'
import { startPostgres } from './postgres'
import { postgresDataDir } from './programs'
import { pingRedis, startRedis } from './redis'
import type { DatabaseServer } from './server'

let home: ReturnType<typeof createScratchHome>
let server: DatabaseServer | undefined

beforeEach(() => {
  home = createScratchHome()
  vi.stubEnv('DATABASE_URL', undefined)
  vi.stubEnv('REDIS_URL', undefined)
})

afterEach(async () => {
  await server?.stop()
  home.remove()
  vi.unstubAllEnvs()
})

async function query(url: string, sql: string) {
  const client = new pg.Client(url)
  await client.connect()
  return (await client.query(sql).finally(() => client.end())).rows
}

const withWrongPassword = (url: string) => url.replace(/:\w+@/, ':wrong@')

async function expectPasswordHidden(part: 'postgres' | 'redis') {
  const secret = secretOf(home, `${part}-password`)
  const { stdout: commandLine } = await execa`ps -ww -o args= -p ${recordedProcess(home, part)?.pid ?? 0}`
  expect(commandLine + readFileSync(logFileOf(home, part), 'utf8')).not.toContain(secret.value)
  expect(statSync(secret.file).mode & 0o777).toBe(0o600)
}

test('Postgres wants its password, listens on loopback, and comes back with its data when killed', async () => {
  server = await startPostgres(home, { disposable: true })
  const { url } = server
  await expect(query(withWrongPassword(url), 'SELECT 1')).rejects.toThrow('password authentication failed')
  expect(await query(url, 'SHOW listen_addresses')).toEqual([{ listen_addresses: '127.0.0.1' }])
  await expectPasswordHidden('postgres')

  await query(url, 'CREATE TABLE kept AS SELECT 7 AS n')
  const killed = recordedProcess(home, 'postgres')
  process.kill(Number(killed?.pid), 'SIGKILL')
  await expect.poll(() => recordedProcess(home, 'postgres')).not.toEqual(killed)
  await expect.poll(() => query(url, 'SELECT n FROM kept')).toEqual([{ n: 7 }])
})

test('Redis wants its password and never evicts', async () => {
  server = await startRedis(home)
  await expect(pingRedis(withWrongPassword(server.url))).rejects.toThrow('WRONGPASS')
  const client = new Redis(server.url)
  expect(await client.config('GET', 'maxmemory-policy')).toEqual(['maxmemory-policy', 'noeviction'])
  expect(await client.config('GET', 'bind')).toEqual(['bind', '127.0.0.1'])
  client.disconnect()
  await expectPasswordHidden('redis')
})

test('data from another major version of Postgres asks for that version', async () => {
  mkdirSync(postgresDataDir(home))
  writeFileSync(join(postgresDataDir(home), 'PG_VERSION'), '99\n')
  vi.stubEnv('PATH', '')
  await expect(startPostgres(home)).rejects.toThrow(
    /Postgres 99 \(which wrote .*\) is not installed.*\n.*postgresql.99/,
  )
})

test("a server of the user's own that refuses is named without its password", async () => {
  server = await startRedis(home)
  vi.stubEnv('REDIS_URL', server.url.replace(/:\w+@/, ':hunter2@'))
  const [, redis] = await checkDatabases(home)
  expect(redis).toMatchObject({ ok: false, detail: expect.stringMatching(/REDIS_URL.*WRONGPASS/) })
  expect(redis.detail).not.toContain('hunter2')
})

test("a recorded pid that is now another process's is left alone", async () => {
  const bystander = execa('sleep', ['60'], { reject: false })
  onTestFinished(() => void bystander.kill())
  writeFileSync(join(home.runDir, 'redis.json'), JSON.stringify({ pid: bystander.pid, started: 'earlier' }))
  expect(await endLeftovers(home)).toBe(false)
  bystander.kill('SIGUSR2')
  expect((await bystander).signal).toBe('SIGUSR2')
})
