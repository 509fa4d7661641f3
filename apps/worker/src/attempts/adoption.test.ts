import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { echo } from '../providers/echo/echo'
import type { StreamParser } from '../providers/provider'
import { check, startRig } from '../testing/rig'
import { alive } from '../testing/sandbox'
import { emit, finish, say, shellProvider, waitFor } from '../testing/shell-provider'

const countSpawn = 'echo $$ >> ~/spawns'

test('a restarted worker lists a running agent in its first heartbeat, and is woken by its exit', async () => {
  const rig = await startRig()
  const script = [countSpawn, 'echo > early', say('one'), waitFor('go'), say('two'), 'echo > late', finish()]
  const attemptId = await rig.send(script)
  await rig.server.until(() => rig.server.held(attemptId) > 0)
  await rig.stop()
  await expect.poll(() => rig.server.queues.reports.getJobCountByTypes('waiting', 'active')).toBe(0)

  const first = rig.server.heartbeats(1)
  await rig.start({ timing: { tickMs: 3_600_000 } })
  expect((await first).attempts).toMatchObject([{ attemptId, phase: 'agent', pid: expect.any(Number) }])
  rig.touch('go')
  expect(await rig.server.facts(attemptId)).toMatchObject({ ending: 'exited', changes: { files: ['early', 'late'] } })
  expect(await rig.server.transcript(attemptId)).toMatchObject([{ text: 'one' }, { text: 'two' }])
  expect(rig.note('spawns')).toMatch(/^\d+\n$/)
})

test('an agent that ended while no worker ran is judged by its exit record', async () => {
  const rig = await startRig()
  const attemptId = await rig.send(['echo $PPID > ~/wrapper', waitFor('go'), 'echo > edit', finish(), 'exit 3'], {
    step: { evidence: [check('test -f edit')] },
  })
  const wrapper = await rig.pidIn('wrapper')
  await rig.stop()
  rig.touch('go')
  await expect.poll(() => alive(wrapper)).toBe(false)
  await rig.start()
  expect(await rig.server.facts(attemptId)).toMatchObject({
    ending: 'exited',
    exitCode: 3,
    checks: [{ result: 'passed' }],
  })
})

test('a check that died with the machine is run again; the agent and earlier checks are not', async () => {
  const rig = await startRig()
  const evidence = [check('echo ran >> ~/first'), check(`echo $PPID >> ~/second; ${waitFor('go')}`)]
  const attemptId = await rig.send([countSpawn, 'echo > edit', finish()], { step: { evidence } })
  const wrapper = await rig.pidIn('second')
  await rig.stop()
  process.kill(-wrapper, 'SIGKILL')
  await expect.poll(() => alive(wrapper)).toBe(false)
  rig.touch('go')
  await rig.start()
  expect((await rig.server.facts(attemptId)).checks).toMatchObject([{ result: 'passed' }, { result: 'passed' }])
  expect(['spawns', 'first', 'second'].map((name) => rig.note(name).split('\n').length - 1)).toEqual([1, 1, 2])
})

test('an attempt that was accepted and not yet spawned starts after a restart', async () => {
  const rig = await startRig({ providers: [{ ...shellProvider, detect: () => new Promise(() => {}) }] })
  const attemptId = await rig.send([countSpawn, finish()])
  await rig.server.until(() => existsSync(rig.attemptFile(attemptId, 'claimed')))
  await rig.stop()
  await rig.start()
  expect((await rig.server.facts(attemptId)).outcome).toEqual({ type: 'ok' })
  expect(rig.note('spawns')).toMatch(/^\d+\n$/)
})

test('the wrapper runs nothing if its worker dies before recording it, and never runs a folder twice', async () => {
  const rig = await startRig()
  const wrap = async (input: string) => {
    const wrapper = fileURLToPath(new URL('../processes/wrapper.sh', import.meta.url))
    const child = spawn('/bin/sh', [wrapper, rig.root, '/dev/null', 'sh', '-c', 'echo ran; exit 7'], { env: rig.env })
    child.stdin.end(input)
    await once(child, 'exit')
    return [rig.note('stdout'), rig.note('exit')]
  }
  expect(await wrap('')).toEqual(['', ''])
  expect(await wrap('go\n')).toEqual(['ran\n', '7\n'])
  expect(await wrap('go\n')).toEqual(['ran\n', '7\n'])
})

test('an end is repeated, across a restart, until it is confirmed; then its output is never read again', async () => {
  const rig = await startRig()
  const { server } = rig
  server.confirmsEnds = false
  const attemptId = await rig.send([say('hello'), finish()])
  await server.until(() => server.ends(attemptId).length >= 2)
  expect((await server.heartbeats(1)).attempts).toMatchObject([{ attemptId, phase: 'ended' }])
  await rig.stop()
  server.confirmsEnds = true
  await rig.start()
  await server.until(() => existsSync(rig.attemptFile(attemptId, 'settled.json')))
  const [first, last] = [server.ends(attemptId)[0], server.ends(attemptId).at(-1)]
  expect(last?.facts).toEqual(first?.facts)
  expect(last?.ageMs).toBeGreaterThan(first?.ageMs ?? Number.NaN)

  await rig.stop()
  let parsers = 0
  const createParser = () => {
    parsers++
    return echo.createParser()
  }
  await rig.start({ providers: [{ ...shellProvider, createParser }] })
  expect((await server.heartbeats(3)).attempts).toEqual([])
  expect(parsers).toBe(0)
})

test('readings in the output keep their true age, and undated ones are not sent again after adoption', async () => {
  const takenAt = new Date(Date.now() - 600_000)
  const createParser = (): StreamParser => {
    const parser = echo.createParser()
    const date = (line: string) => (line.includes('dated') ? { takenAt } : {})
    return { ...parser, readLine: (line) => parser.readLine(line).map((event) => ({ ...event, ...date(line) })) }
  }
  const providers = [{ ...shellProvider, createParser }]
  const reading = (usedPct: number, note = '') =>
    emit({ type: 'reading', note, windows: [{ minutes: 300, usedPct, resetsAt: null }] })
  const rig = await startRig({ providers })
  const { server } = rig
  const script = [reading(1), reading(2, 'dated'), waitFor('down'), reading(3), 'echo $$ > ~/said', waitFor('go')]
  const attemptId = await rig.send([...script, reading(4), finish()])
  await server.until(() => server.all('reading').length === 2)
  await rig.stop()
  rig.touch('down')
  await rig.pidIn('said')
  await rig.start({ providers })
  await server.until(() => server.all('reading').length === 3)
  rig.touch('go')
  await server.facts(attemptId)
  const seen = server
    .all('reading')
    .map(({ windows, ageMs, source }) => [windows[0]?.usedPct, ageMs >= 600_000, source])
  expect(seen).toEqual([
    [1, false, 'output'],
    [2, true, 'output'],
    [2, true, 'output'],
    [4, false, 'output'],
  ])
})

test('an agent whose workspace is deleted under it fails with that cause', async () => {
  const rig = await startRig()
  const attemptId = await rig.send(['echo $$ > ~/agent', waitFor('go'), finish()])
  await rig.pidIn('agent')
  expect(readFileSync(rig.attemptFile(attemptId, 'agent/exit'), 'utf8')).toMatch(/^ +$/)
  rmSync(rig.workspace, { recursive: true })
  rig.touch('go')
  const outcome = { type: 'failed', message: expect.stringContaining('is gone') }
  expect(await rig.server.facts(attemptId)).toMatchObject({ outcome, changes: null, response: 'Done.' })
})
