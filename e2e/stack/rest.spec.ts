import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { type Stack, startStack } from '../support/stack'

let stack: Stack
test.beforeAll(async () => {
  stack = await startStack()
})
test.afterAll(() => stack.stop())

async function call(method: string, path: string, body?: unknown, headers = {}) {
  const response = await fetch(`${stack.url}/api/v1${path}`, {
    method,
    headers: { authorization: `Bearer ${stack.token()}`, 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  })
  return { status: response.status, body: await response.json() }
}

async function follow(run: string) {
  const types: string[] = []
  for (let after = 0, status = ''; !['completed', 'failed', 'cancelled'].includes(status); ) {
    const page = await stack.rest(`/runs/${run}/events?after=${after}&waitSec=30`)
    types.push(...page.events.map((event: { type: string }) => event.type))
    ;({ cursor: after, status } = page)
  }
  return types
}

test('a script starts a run once, follows its events and reads its result', async () => {
  const task = {
    lane: 'build',
    cwd: await stack.gitProject(),
    prompt: 'echo:write a.txt hi',
    checks: [{ cmd: 'grep hi a.txt' }],
  }
  const start = () => call('POST', '/runs', task, { 'idempotency-key': 'nightly' })
  const [first, second] = await Promise.all([start(), start()])
  expect(second.body.runId).toBe(first.body.runId)

  expect(await follow(first.body.shortId)).toEqual(
    expect.arrayContaining(['run-launched', 'attempt-placed', 'attempt-ended']),
  )
  expect(await stack.rest(`/runs/${first.body.runId}/result`)).toMatchObject({
    ok: true,
    proof: 'proven by command',
    pick: { pool: 'echo:north' },
  })
  expect((await stack.rest('/pools')).pools).toMatchObject([
    { name: 'echo:north', provider: 'echo', windows: [{ minutes: 10_080, usedPct: 10 }] },
  ])
})

test('names may be escaped in a path', async () => {
  const path = join(stack.dir, 'café 100% app')
  renameSync(await stack.gitProject(), path)
  const { name } = await stack.rest('/projects', { path })
  expect(await call('PATCH', `/projects/${encodeURIComponent(name)}`, { permissions: 'full' })).toMatchObject({
    body: { name: 'café 100% app', permissions: 'full' },
  })
  expect((await call('GET', '/pools/echo%3Anorth/ledger?limit=1')).status).toBe(200)
})

test('an error has one shape, and names its cause', async () => {
  expect(await call('POST', '/runs', { lane: 'build', prompt: ' ', cwd: stack.dir })).toMatchObject({
    status: 400,
    body: { code: 'BAD_REQUEST', message: 'The prompt is empty. Say what the agent should do.' },
  })
  expect(await call('POST', '/runs', { lane: 'build', prompt: 'Go.', cwd: join(stack.dir, 'gone') })).toMatchObject({
    status: 400,
    body: { message: expect.stringContaining('gone') },
  })
  expect(await call('GET', '/runs/zzzzzz')).toMatchObject({ status: 404, body: { code: 'NOT_FOUND' } })
})

test('a task loses nothing when Redis and Postgres are killed in the middle of it', async () => {
  const cwd = await stack.gitProject()
  const prompt = 'echo:append starts.txt started\necho:say Before\necho:wait-for go\necho:say After'
  const { runId } = await stack.rest('/runs', {
    lane: 'build',
    cwd,
    prompt,
    checks: [{ cmd: 'test "$(cat starts.txt)" = started' }],
  })
  const attempt = async () => (await stack.rest(`/runs/${runId}`)).steps[0].attempts[0]
  await expect.poll(async () => (await attempt())?.status).toBe('running')

  for (const part of ['redis', 'postgres'] as const) process.kill(stack.pidOf(part), 'SIGKILL')
  writeFileSync(join(cwd, 'go'), '')
  await expect(async () => {
    expect(await stack.rest(`/runs/${runId}/result`)).toMatchObject({
      ok: true,
      attemptCount: 1,
      proof: 'proven by command',
    })
    const { entries, complete } = await stack.rest(`/attempts/${(await attempt()).id}/transcript`)
    expect([entries.flatMap((entry: { text?: string }) => entry.text ?? []), complete]).toEqual([
      ['Before', 'After'],
      true,
    ])
  }).toPass({ timeout: 90_000 })
})
