import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { type Stack, startStack } from '../support/stack'

const PARTS = ['up', 'worker', 'web', 'redis', 'postgres'] as const

let stack: Stack
let gate: string

test.beforeAll(async () => {
  stack = await startStack()
})
test.afterEach(() => writeFileSync(gate, ''))
test.afterAll(() => stack.stop())

/** Starts a task whose agent notes each start of its own, and then waits at the gate. */
async function startGatedTask() {
  const cwd = await stack.gitProject()
  gate = `${cwd}.gate`
  const prompt = [
    'echo:append starts.txt started',
    `echo:wait-for ${gate}`,
    'echo:write done.txt done',
    'echo:say Finished.',
  ]
  const { runId } = await stack.rest('/runs', {
    lane: 'build',
    cwd,
    prompt: prompt.join('\n'),
    checks: [{ cmd: 'test -f done.txt' }],
  })
  await expect.poll(() => existsSync(join(cwd, 'starts.txt'))).toBe(true)
  return {
    /** Lets the agent go on, and waits until it has done its work. */
    async release() {
      writeFileSync(gate, '')
      await expect.poll(() => existsSync(join(cwd, 'done.txt'))).toBe(true)
    },
    async expectFinishedWithOneStart() {
      await expect
        .poll(() => stack.rest(`/runs/${runId}/result`).catch(String))
        .toMatchObject({ status: 'completed', output: 'Finished.', attemptCount: 1, checks: [expect.anything()] })
      expect(readFileSync(join(cwd, 'starts.txt'), 'utf8')).toBe('started\n')
    },
  }
}

async function killAndAwaitRestart(part: Exclude<(typeof PARTS)[number], 'up'>) {
  const killed = stack.pidOf(part)
  process.kill(killed, 'SIGKILL')
  await expect(() => expect(stack.pidOf(part)).not.toBe(killed)).toPass()
}

test('a task outlives kill -9 of the worker and then of the whole stack', async () => {
  const task = await startGatedTask()
  await killAndAwaitRestart('worker')
  for (const pid of PARTS.map(stack.pidOf)) process.kill(pid, 'SIGKILL')
  await stack.up()
  await task.release()
  await task.expectFinishedWithOneStart()
})

test('each part that is killed comes back by itself, and the task goes on', async () => {
  const task = await startGatedTask()
  for (const part of ['redis', 'postgres', 'web', 'worker'] as const) await killAndAwaitRestart(part)
  await task.release()
  await task.expectFinishedWithOneStart()
})

test('down says that an agent is still running, and the next start collects what it did meanwhile', async () => {
  const task = await startGatedTask()
  expect((await stack.cli(['down'])).stdout).toContain('1 agent is still running')
  await task.release()
  await stack.up()
  await task.expectFinishedWithOneStart()
})
