import { join } from 'node:path'
import getPort from 'get-port'
import { Redis } from 'ioredis'
import { type Home, secretOf, writePrivateFile } from '../home'
import { startPart } from '../processes/part'
import { ensureProgram } from './install'
import { redisNeed } from './programs'
import type { DatabaseOptions, DatabaseServer } from './server'

/** Rejects with the reason if the server cannot be used. */
export async function pingRedis(url: string): Promise<boolean> {
  const client = new Redis(url, { lazyConnect: true, retryStrategy: () => null, connectTimeout: 5000 })
  const failure = new Promise<never>((_, reject) => client.on('error', reject))
  try {
    return (await Promise.race([failure, client.ping()])) === 'PONG'
  } finally {
    client.disconnect()
  }
}

/** Starts the home's own Redis, on a free loopback port. It saves nothing: Postgres is the only truth. */
export async function startRedis(home: Home, { signal }: DatabaseOptions = {}): Promise<DatabaseServer> {
  const redis = await ensureProgram(redisNeed)
  const port = await getPort({ host: '127.0.0.1' })
  const password = secretOf(home, 'redis-password').value
  const configFile = join(home.secretsDir, 'redis.conf')
  const config = ['bind 127.0.0.1', `port ${port}`, `requirepass ${password}`, 'maxmemory-policy noeviction', 'save ""']
  writePrivateFile(configFile, `${config.join('\n')}\n`)
  const url = `redis://:${password}@127.0.0.1:${port}`
  const part = await startPart(
    home,
    { name: 'redis', argv: [redis.path, configFile], env: { LC_ALL: 'C' }, isReady: () => pingRedis(url) },
    signal,
  )
  return { url, stop: part.stop }
}
