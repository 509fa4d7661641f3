import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { networkInterfaces } from 'node:os'
import path from 'node:path'
import which from 'which'
import { homeAt } from '../../../apps/cli/src/stack/home'
import { linkTools } from '../clean-path'
import { type MockApi, startMockApi } from '../mock-api/server'
import { signIn, writeInto } from './logins'

/** A user's machine in a temp folder: the two real CLIs, signed in to the mock, and little else on its PATH. */
export interface DevBox {
  api: MockApi
  home: string
  env: NodeJS.ProcessEnv
  /** A new, empty folder outside the home. */
  makeFolder(): string
  remove(): void
}

function installedClis(): Record<string, string> {
  const clisDir = process.env.AGENT_CLIS_DIR
  const reachesOut = Object.values(networkInterfaces()).some((addresses) =>
    addresses?.some(({ internal }) => !internal),
  )
  if (!clisDir || reachesOut) throw new Error('Real agent CLIs run only with no network. Use `npm run test:agents`.')
  return {
    claude: path.join(clisDir, `node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`),
    codex: path.join(clisDir, 'node_modules/.bin/codex'),
  }
}

export async function createDevBox(): Promise<DevBox> {
  const programs = { ...installedClis(), npm: which.sync('npm') }
  // Not under /tmp, where Codex's sandbox can always write: a test there could not tell what it allows.
  const root = realpathSync(mkdtempSync('/var/tmp/paceline-box-'))
  const subfolder = (name: string): string => {
    mkdirSync(path.join(root, name))
    return path.join(root, name)
  }
  const [home, bin] = [subfolder('home'), subfolder('bin')]
  await linkTools(bin, homeAt(root))
  for (const [name, target] of Object.entries(programs)) symlinkSync(target, path.join(bin, name))
  writeInto(home, '.gitconfig', '[user]\nname = Test\nemail = test@example.test\n')
  const api = await startMockApi(root)
  return {
    api,
    home,
    env: {
      PATH: bin,
      HOME: home,
      TMPDIR: subfolder('tmp'),
      LANG: 'C.UTF-8',
      SHELL: `${bin}/bash`,
      ...signIn(home, api),
    },
    makeFolder: () => mkdtempSync(path.join(root, 'folder-')),
    remove() {
      api.close()
      rmSync(root, { recursive: true, force: true, maxRetries: 3 })
    },
  }
}
