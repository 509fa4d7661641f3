import { spawn } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { procTable, psTable } from '../processes/process-table'
import { check, onEcho, type Rig, startRig } from '../testing/rig'
import { alive } from '../testing/sandbox'
import { emit, finish, resultLine, say, waitFor } from '../testing/shell-provider'

const HOURS_2 = 2 * 60 * 60_000
const tables = process.platform === 'linux' ? { proc: procTable(), ps: psTable() } : { ps: psTable() }

/** Starts descendants that ignore SIGTERM, each of which only one of the ways of finding them can find. */
function stubbornFamily(rig: Rig) {
  const script = `
    const stubborn = (name) => ['-c', 'trap "" TERM; echo $$ > "$0"; exec sleep 300', process.env.HOME + '/' + name]
    const start = (name, options) => require('child_process').spawn('sh', stubborn(name), { stdio: 'ignore', ...options })
    const env = { PATH: process.env.PATH }
    if (process.argv[2] === 'stay') start('child-in-own-session', { detached: true, env })
    else {
      start('orphan-in-own-session', { detached: true }).unref()
      start('orphan-without-environment', { env }).unref()
    }`
  writeFileSync(join(rig.root, 'family.cjs'), script)
  const names = ['child-in-own-session', 'orphan-in-own-session', 'orphan-without-environment']
  return {
    start: 'node ~/family.cjs leave; node ~/family.cjs stay &',
    pids: () => Promise.all(names.map(rig.pidIn)),
  }
}
const survivors = async (pids: number[]) => (await Promise.all(pids.map(alive))).filter(Boolean).length

describe.each(Object.entries(tables))('with processes read from %s', (_, processTable) => {
  test('cancel ends the whole tree, and nothing else', async () => {
    const rig = await startRig({ processTable, timing: { treeSampleMs: HOURS_2 } })
    const family = stubbornFamily(rig)
    const bystander = spawn('sleep', ['300'], { env: rig.env, cwd: rig.workspace })
    const other = await rig.send([waitFor('go'), finish()])
    const attemptId = await rig.send(['echo kept > edit', say('So far'), family.start, 'sleep 300'])
    const pids = await family.pids()
    expect(await survivors(pids)).toBe(3)

    await rig.server.send({ type: 'cancel-attempt', attemptId })
    const facts = await rig.server.facts(attemptId)
    expect(await survivors(pids)).toBe(0)
    expect(facts).toMatchObject({ ending: 'cancelled', response: 'So far', changes: { files: ['edit'] } })
    expect(facts.stop?.signal).toBe('SIGKILL')
    expect(facts.stop?.tookMs).toBeGreaterThanOrEqual(300)
    expect(await alive(bystander.pid as number)).toBe(true)
    rig.touch('go')
    expect(await rig.server.facts(other)).toMatchObject({ ending: 'exited', exitCode: 0 })
  })

  test('what an agent leaves running when it exits is ended before its end is reported', async () => {
    const rig = await startRig({ processTable })
    const family = stubbornFamily(rig)
    const attemptId = await rig.send([family.start, waitFor('go'), finish()])
    const pids = await family.pids()
    rig.touch('go')
    expect(await rig.server.facts(attemptId)).toMatchObject({ ending: 'exited', outcome: { type: 'ok' } })
    expect(await survivors(pids)).toBe(0)
  })

  test('a stranger that has been given the pid of a dead wrapper is neither adopted nor signalled', async () => {
    const rig = await startRig({ processTable })
    const attemptId = await rig.send('echo $PPID > ~/wrapper; exec sleep 300')
    const wrapper = await rig.pidIn('wrapper')
    await rig.stop()
    process.kill(-wrapper, 'SIGKILL')
    const stranger = spawn('sleep', ['300'], { env: rig.env, detached: true })
    const path = rig.attemptFile(attemptId, 'agent/spawned.json')
    const record = JSON.parse(readFileSync(path, 'utf8'))
    writeFileSync(path, JSON.stringify({ ...record, wrapper: { pid: stranger.pid, started: 'long ago' } }))
    await rig.start({ processTable })
    expect(await rig.server.facts(attemptId)).toMatchObject({ ending: 'vanished', exitCode: null })
    expect(await alive(stranger.pid as number)).toBe(true)
  })
})

test('a descendant that was seen once is ended even after it has shed parent, group and environment', async () => {
  const rig = await startRig()
  const family = stubbornFamily(rig)
  const attemptId = await rig.send([family.start, 'echo $! > ~/parent', 'sleep 300'])
  const [child = 0] = await family.pids()
  const recorded = () => readFileSync(rig.attemptFile(attemptId, 'agent/progress.json'), 'utf8')
  await expect.poll(recorded).toContain(`"pid":${child},`)
  await rig.stop()
  process.kill(await rig.pidIn('parent'), 'SIGKILL')
  await rig.start()
  await rig.server.send({ type: 'cancel-attempt', attemptId })
  await rig.server.facts(attemptId)
  expect(await alive(child)).toBe(false)
})

test('an agent that obeys SIGTERM gets no SIGKILL, and is cancelled even though it exits 0', async () => {
  const rig = await startRig({ timing: { killGraceMs: HOURS_2 } })
  const attemptId = await rig.send(["trap 'exit 0' TERM", 'echo $$ > ~/agent', waitFor('never')])
  await rig.pidIn('agent')
  await rig.server.send({ type: 'cancel-attempt', attemptId })
  expect(await rig.server.facts(attemptId)).toMatchObject({
    ending: 'cancelled',
    exitCode: 0,
    stop: { signal: 'SIGTERM' },
  })
})

test('a cancel that a restart interrupts is carried through', async () => {
  const rig = await startRig({ timing: { killGraceMs: HOURS_2 } })
  const attemptId = await rig.send(["trap 'echo $$ > ~/asked' TERM", 'echo $$ > ~/agent', waitFor('never')])
  const agent = await rig.pidIn('agent')
  await rig.server.send({ type: 'cancel-attempt', attemptId })
  await rig.pidIn('asked')
  await rig.stop()
  expect(await alive(agent)).toBe(true)
  await rig.start()
  expect(await rig.server.facts(attemptId)).toMatchObject({ ending: 'cancelled', stop: { signal: 'SIGKILL' } })
  expect(await alive(agent)).toBe(false)
})

test('cancel ends a check that is running, and starts no other', async () => {
  const rig = await startRig()
  const evidence = [check('true'), check('echo $$ > ~/check; sleep 300'), check('echo ran > ~/third')]
  const attemptId = await rig.send(['echo > edit', finish()], { step: { evidence } })
  const pid = await rig.pidIn('check')
  await rig.server.send({ type: 'cancel-attempt', attemptId })
  const facts = await rig.server.facts(attemptId)
  expect(facts).toMatchObject({
    ending: 'cancelled',
    checks: [{ result: 'passed' }],
    stop: { tookMs: expect.any(Number) },
  })
  expect([await alive(pid), rig.note('third')]).toEqual([false, ''])
})

test('an attempt that the server forgets is stopped and never mentioned again', async () => {
  const rig = await startRig()
  const attemptId = await rig.send(['echo $$ > ~/agent', 'sleep 300'])
  const agent = await rig.pidIn('agent')
  await rig.server.send({ type: 'forget-attempt', attemptId })
  await expect.poll(() => alive(agent)).toBe(false)
  expect((await rig.server.heartbeats(8)).attempts).toEqual([])
  expect(rig.server.ends(attemptId)).toEqual([])
})

test('a silent agent is stalled, and a talking one runs into its time-out instead', async () => {
  const rig = await startRig()
  const silent = await rig.run('sleep 300', { stallAfterMs: 200 })
  expect(silent).toMatchObject({ ending: 'stalled', outcome: { type: 'failed' }, outputBytes: 0 })
  expect(silent.quietMs).toBeGreaterThanOrEqual(200)

  const talking = await rig.run(`while sleep 0.02; do ${say('more')}; done`, { step: { timeoutSec: 1 } })
  expect(talking.ending).toBe('timeout')
  expect(talking.quietMs).toBeLessThan(talking.activeMs)
})

test('an agent that stays after its result is stopped, and its result is kept and checked', async () => {
  const rig = await startRig()
  const facts = await rig.run(['echo:write a b', 'echo:say All done', 'echo:linger'], {
    ...onEcho,
    step: { evidence: [check('test -f a')] },
  })
  expect(facts).toMatchObject({ ending: 'lingered', outcome: { type: 'ok' }, response: 'All done' })
  expect(facts.checks).toMatchObject([{ result: 'passed' }])

  const unterminated = await rig.run([`printf %s '${resultLine('Kept')}'`, 'sleep 300'], { stallAfterMs: 1500 })
  expect(unterminated).toMatchObject({ ending: 'lingered', response: 'Kept' })
})

test('an agent that begins to draw on paid credits is stopped as quota, unless that is allowed', async () => {
  const rig = await startRig()
  const resetsAt = '2099-01-01T05:00:00.000Z'
  const script = ['echo $$ > edit', emit({ type: 'paid-use', resetsAt }), say('Paid for'), waitFor('go'), finish()]
  expect(await rig.run(script)).toMatchObject({
    ending: 'paid-use',
    outcome: { type: 'failed', kind: 'quota', resetsAt },
    changes: { files: ['edit'] },
  })

  const allowed = await rig.send(script, { allowPaidUse: true })
  await rig.server.until(() => rig.server.entries(allowed).length > 0)
  rig.touch('go')
  expect(await rig.server.facts(allowed)).toMatchObject({ ending: 'exited', outcome: { type: 'ok' }, paidUse: null })

  const tooQuickToStop = await rig.run([emit({ type: 'paid-use', resetsAt }), finish()])
  expect(tooQuickToStop.paidUse).toEqual({ resetsAt })
})

test('two hours of sleep, and two of downtime, count toward no time-out or stall', async () => {
  let skippedMs = 0
  const timing = { nowMs: () => performance.now() + skippedMs }
  const rig = await startRig({ timing })
  const limits = { stallAfterMs: 30 * 60_000, step: { timeoutSec: 30 * 60 } }
  const attemptId = await rig.send([waitFor('go'), finish()], limits)
  const activeMs = async () => (await rig.server.heartbeats(1)).attempts[0]?.activeMs ?? 0
  const runsUntil = (ms: number) => expect.poll(activeMs).toBeGreaterThan(ms)
  await runsUntil(200)
  skippedMs += HOURS_2
  await runsUntil((await activeMs()) + 200)
  await rig.stop()
  skippedMs += HOURS_2
  const saved = JSON.parse(readFileSync(rig.attemptFile(attemptId, 'agent/progress.json'), 'utf8')).activeMs
  await rig.start({ timing })
  await rig.server.heartbeats(2)
  rig.touch('go')
  const facts = await rig.server.facts(attemptId)
  expect(facts).toMatchObject({ ending: 'exited', outcome: { type: 'ok' } })
  expect(saved).toBeGreaterThan(300)
  expect(facts.activeMs).toBeGreaterThan(saved)
  expect(facts.activeMs).toBeLessThan(60_000)
})

test('a wrapper that is killed leaves a vanished attempt, with its log and edits, and no agent', async () => {
  const rig = await startRig()
  const attemptId = await rig.send('echo > edit; echo last words >&2; echo $$ > ~/agent; kill -9 $PPID; sleep 300')
  expect(await rig.server.facts(attemptId)).toMatchObject({
    ending: 'vanished',
    logTail: expect.stringContaining('last words'),
    changes: { files: ['edit'] },
  })
  expect(await alive(await rig.pidIn('agent'))).toBe(false)
})
