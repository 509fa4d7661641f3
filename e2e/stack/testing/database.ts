import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import pg from 'pg'
import { postgresDataDir } from '../../../apps/cli/src/stack/databases/programs'
import { secretOf } from '../../../apps/cli/src/stack/home'
import type { Stack } from '../../support/stack'

/** Runs SQL in a stack's own database. Tests use it to make hours pass. */
export async function queryDatabase({ home }: Stack, sql: string) {
  const port = readFileSync(join(postgresDataDir(home), 'postmaster.pid'), 'utf8').split('\n')[3]
  const db = new pg.Client(
    `postgresql://paceline:${secretOf(home, 'postgres-password').value}@127.0.0.1:${port}/paceline`,
  )
  await db.connect()
  return (await db.query(sql).finally(() => db.end())).rows
}
