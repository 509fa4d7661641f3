import { fileURLToPath } from 'node:url'
import type { TestProject } from 'vitest/node'
import { startPostgres } from '../../apps/cli/src/stack/databases/postgres'
import { startRedis } from '../../apps/cli/src/stack/databases/redis'
import type { DatabaseServer } from '../../apps/cli/src/stack/databases/server'
import { migrate } from '../../packages/engine/src/store/migrate'
import { createScratchHome } from '../scratch-home'

declare module 'vitest' {
  interface ProvidedContext {
    /** A migrated database that nobody connects to: tests copy it with CREATE DATABASE ... TEMPLATE. */
    databaseUrl: string
    redisUrl: string
  }
}

/** One private Postgres and Redis for the whole run. DATABASE_URL and REDIS_URL are never touched by tests. */
export default async function setup(project: TestProject) {
  const home = createScratchHome()
  const servers: DatabaseServer[] = []
  async function teardown() {
    await Promise.all(servers.map((server) => server.stop()))
    home.remove()
  }
  try {
    const postgres = await startPostgres(home, { disposable: true })
    servers.push(postgres)
    const redis = await startRedis(home)
    servers.push(redis)
    await migrate(postgres.url, fileURLToPath(new URL('../../prisma/migrations', import.meta.url)))
    project.provide('databaseUrl', postgres.url)
    project.provide('redisUrl', redis.url)
  } catch (error) {
    await teardown()
    throw error
  }
  return teardown
}
