import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { build } from 'esbuild'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { check, createRig, onEcho, type Rig } from './testing/rig'
import { alive } from './testing/sandbox'
import { waitFor } from './testing/shell-provider'

const dist = mkdtempSync(join(tmpdir(), 'paceline-worker-dist-'))

beforeAll(async () => {
  await build({
    entryPoints: [join(import.meta.dirname, 'main.ts')],
    outfile: join(dist, 'worker.mjs'),
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
  })
  for (const asset of ['processes/wrapper.sh', 'providers/echo/echo-agent.mjs', 'providers/echo/echo-answer.mjs']) {
    copyFileSync(join(import.meta.dirname, asset), join(dist, basename(asset)))
  }
})
afterAll(() => rmSync(dist, { recursive: true }))

function spawnWorker({ env, home, server }: Rig, overrides = {}) {
  const own = { PACELINE_WORKER_HOME: home, PACELINE_WORKER_ID: server.workerId, PACELINE_REDIS_URL: server.redisUrl }
  const child = spawn(process.execPath, [join(dist, 'worker.mjs')], {
    env: { ...env, ...own, ...overrides },
    detached: true,
  })
  const exited = Promise.all([once(child, 'exit'), text(child.stdout)]).then(([[code], log]) => ({ code, log }))
  return {
    exited,
    pid: child.pid as number,
    /** To the whole group, as a terminal sends Ctrl-C. */
    signal(name: NodeJS.Signals) {
      process.kill(-(child.pid as number), name)
      return exited
    },
  }
}

test('a task outlives SIGINT, kill -9 during its agent and kill -9 during its check, and each ran once', async () => {
  const rig = createRig()
  const { server } = rig
  server.listen()
  const first = spawnWorker(rig)
  const evidence = [check(`echo $$ >> ~/checks; ${waitFor('checked')}; echo fine`)]
  const script = ['echo:run echo $PPID >> ~/spawns', 'echo:wait-for ../go', 'echo:write edit done', 'echo:say Finished']
  const start = rig.command(script, { ...onEcho, step: { evidence } })
  const { attemptId } = start
  await server.send(start)
  const agent = await rig.pidIn('spawns')
  expect((await first.signal('SIGINT')).code).toBe(0)

  const second = spawnWorker(rig)
  await server.send(start)
  await server.ask({ type: 'take-inventory' })
  await second.signal('SIGKILL')
  expect(await alive(agent)).toBe(true)

  const third = spawnWorker(rig)
  rig.touch('go')
  const checkPid = await rig.pidIn('checks')
  await third.signal('SIGKILL')

  const fourth = spawnWorker(rig)
  await server.ask({ type: 'take-inventory' })
  rig.touch('checked')
  expect(await server.facts(attemptId)).toMatchObject({
    ending: 'exited',
    response: 'Finished',
    changes: { files: ['edit'] },
    checks: [{ result: 'passed', outputTail: 'fine\n' }],
  })
  const kinds = (await server.transcript(attemptId)).map(({ type }) => type)
  expect(kinds).toEqual(['tool-call', 'tool-result', 'tool-call', 'tool-result', 'text'])
  expect([rig.note('spawns'), rig.note('checks')]).toEqual([`${agent}\n`, `${checkPid}\n`])
  expect((await fourth.signal('SIGTERM')).code).toBe(0)
})

test('a second worker on the same home is refused, and the inhibitor does not outlive a killed worker', async () => {
  const rig = createRig({ settings: { keepAwake: true } })
  for (const name of ['systemd-inhibit', 'caffeinate']) {
    writeFileSync(join(rig.bin, name), '#!/bin/sh\necho $$ > ~/inhibitor; exec cat', { mode: 0o755 })
  }
  rig.server.listen()
  const worker = spawnWorker(rig)
  await rig.send('echo:hang', onEcho)
  const inhibitor = await rig.pidIn('inhibitor')
  expect(await spawnWorker(rig).exited).toEqual({ code: 2, log: expect.stringMatching(/Another worker \(pid \d+\)/) })

  process.kill(worker.pid, 'SIGKILL')
  await worker.exited
  await expect.poll(() => alive(inhibitor)).toBe(false)
})

test('a missing variable is named', async () => {
  const { code, log } = await spawnWorker(createRig(), { PACELINE_REDIS_URL: '' }).exited
  expect([code, JSON.parse(log).msg]).toEqual([2, expect.stringContaining('PACELINE_REDIS_URL')])
})
