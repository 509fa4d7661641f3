import { existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import which from 'which'
import { ensureProgram } from '../../apps/cli/src/stack/databases/install'
import { postgresNeed, redisNeed } from '../../apps/cli/src/stack/databases/programs'
import type { Home } from '../../apps/cli/src/stack/home'

const TOOLS =
  `git sh bash env ps unshare setpriv setsid nohup sleep cat echo printf test true false ls mkdir rm mv cp ln
  touch chmod head tail wc grep sed awk tr cut sort dd date dirname basename uname id kill`.split(/\s+/)

/** Fills a folder with links to just what the product needs, so that no test can find an agent CLI of this machine. */
export async function linkTools(binDir: string, home: Home): Promise<void> {
  const programs = {
    ...Object.fromEntries(TOOLS.map((tool) => [tool, which.sync(tool, { nothrow: true })])),
    node: process.execPath,
    postgres: (await ensureProgram(() => postgresNeed(home))).path,
    'redis-server': (await ensureProgram(redisNeed)).path,
  }
  mkdirSync(binDir, { recursive: true })
  for (const [name, path] of Object.entries(programs)) {
    if (path && !existsSync(join(binDir, name))) symlinkSync(path, join(binDir, name))
  }
}
