import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { execa } from 'execa'
import { repositoryRoot, type Stack, startStack } from '../support/stack'

let prefix: string
let stack: Stack | undefined

test.beforeAll(async () => {
  test.setTimeout(300_000)
  prefix = mkdtempSync(join(tmpdir(), 'paceline-package-'))
  const packed = await execa({ cwd: repositoryRoot })`npm pack --json --pack-destination ${prefix}`
  const tarball = join(prefix, JSON.parse(packed.stdout)[0].filename)
  await execa({ cwd: prefix })`npm install --global --offline --no-audit --prefix ${prefix} ${tarball}`
})

test.afterAll(async () => {
  await stack?.stop()
  rmSync(prefix, { recursive: true, force: true })
})

test('the packed paceline serves pages, reads its database and runs a checked task outside the checkout', async () => {
  stack = await startStack({ bin: join(prefix, 'bin/paceline') })
  expect((await stack.rest('/pools')).pools).toMatchObject([{ name: 'echo:north' }])

  const page = await (await fetch(stack.url, { headers: { authorization: `Bearer ${stack.token()}` } })).text()
  const stylesheet = page.match(/\/_next\/static\/[^"]+\.css/)?.[0]
  expect((await fetch(`${stack.url}${stylesheet}`)).headers.get('content-type')).toContain('text/css')

  const cwd = await stack.gitProject()
  const run = await stack.cli(
    ['run', 'echo:write note.txt packed', '--lane', 'build', '--check', 'test -f note.txt', '--json'],
    { cwd },
  )
  expect(JSON.parse(run.stdout)).toMatchObject({ ok: true, pick: { pool: 'echo:north' } })
  expect(readFileSync(join(cwd, 'note.txt'), 'utf8')).toBe('packed\n')
})
