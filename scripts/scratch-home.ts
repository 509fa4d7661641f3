import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createHome, type Home, homeAt } from '../apps/cli/src/stack/home'

/** A temporary home for throwaway servers. Stop them before removing it. */
export function createScratchHome(): Home & { remove(): void } {
  const home = homeAt(mkdtempSync(join(tmpdir(), 'paceline-')))
  createHome(home)
  return { ...home, remove: () => rmSync(home.dir, { recursive: true, force: true }) }
}
