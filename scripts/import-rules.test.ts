import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { execa } from 'execa'
import { beforeAll, expect, test } from 'vitest'

const cases = [
  ['packages/engine/src/services', '@paceline/worker', 'refused'],
  ['packages/engine/src/services', '../store/migrate', 'allowed'],
  ['packages/engine/src/routing', '../store/migrate', 'refused'],
  ['packages/engine/src/routing', 'node:fs/promises', 'refused'],
  ['packages/engine/src/protocol', 'bullmq', 'refused'],
  ['packages/engine/src/routing', '../quota/reading', 'allowed'],
  ['apps/worker/src', '@paceline/engine/server', 'refused'],
  ['apps/worker/src', '../../../packages/engine/src/store/migrate', 'refused'],
  ['apps/worker/src', 'pg', 'refused'],
  ['apps/worker/src', '@paceline/engine/protocol', 'allowed'],
  ['apps/cli/src/commands', '@paceline/engine/server', 'refused'],
  ['apps/cli/src/commands', '@paceline/web/router', 'refused'],
  ['apps/cli/src/commands', '@paceline/worker/providers', 'allowed'],
  ['apps/cli/src/stack', '@paceline/engine/server', 'allowed'],
  ['apps/web/src/components', '@paceline/engine/server', 'refused'],
  ['apps/web/src/components', '../server/engine', 'refused'],
  ['apps/web/src/components', '@/server/engine', 'refused'],
  ['apps/web/src/components', '@paceline/engine/rules', 'allowed'],
  ['apps/web/src/routers', '@paceline/engine/server', 'allowed'],
  ['apps/web/src/routers', '@paceline/worker', 'refused'],
].map(([folder, source, outcome], index) => ({ folder, source, outcome, file: `${folder}/case-${index}.ts` }))

let report: string

beforeAll(async () => {
  const dir = mkdtempSync(join(tmpdir(), 'import-rules-'))
  copyFileSync('biome.json', join(dir, 'biome.json'))
  for (const { file, source } of cases) {
    mkdirSync(dirname(join(dir, file)), { recursive: true })
    writeFileSync(join(dir, file), `import { thing } from '${source}'\n\nthing()\n`)
  }
  const args = ['lint', '--vcs-enabled=false', '--reporter=github', '--max-diagnostics=none', '--colors=off']
  report = (await execa(resolve('node_modules/.bin/biome'), args, { cwd: dir, reject: false })).stdout
  return () => rmSync(dir, { recursive: true })
})

test.each(cases)('in $folder, importing $source is $outcome', ({ file, outcome }) => {
  const isRefused = report.split('\n').some((line) => /^::error.*noRestrictedImports/.test(line) && line.includes(file))
  expect(isRefused ? 'refused' : 'allowed').toBe(outcome)
})
