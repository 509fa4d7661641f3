import { limits, missingDeliverable } from '@paceline/engine/rules'
import { expect, test } from 'vitest'
import { fileSize } from '../output/tail'
import { check, startRig } from '../testing/rig'
import { alive } from '../testing/sandbox'
import { finish, waitFor } from '../testing/shell-provider'

const edit = ['echo $$ > edit', finish()]

test('claims produce nothing and are not checked; an uncommitted file is produced and is checked', async () => {
  const rig = await startRig()
  rig.sh('git init -q; git commit -q --allow-empty -m first; echo mine > before')
  const step = {
    deliverable: { type: 'files' as const, paths: [] },
    files: [],
    evidence: [check('echo ran >> ~/checks')],
  }

  const claimed = await rig.run(finish('I committed the fix, and all tests pass.'), { step })
  expect(claimed).toMatchObject({ outcome: { type: 'ok' }, checks: [], changes: { fileCount: 0, committed: false } })
  expect(missingDeliverable(step, claimed)).not.toBeNull()
  expect((await rig.run('echo > half-done; exit 0', { step })).checks).toEqual([])
  expect(rig.note('checks')).toBe('')

  const attemptId = await rig.send(edit, { step })
  const done = await rig.server.facts(attemptId)
  expect(done).toMatchObject({ changes: { files: ['edit'] }, checks: [{ result: 'passed', exitCode: 0 }] })
  expect(rig.server.progress(attemptId).map(({ phase }) => phase)).toEqual(['agent', 'checks'])

  const retry = await rig.run(finish(), { step, earlierAttemptIds: [attemptId] })
  expect(retry).toMatchObject({ changes: { files: ['edit'] }, checks: [{ result: 'passed' }] })
})

test('checks run in order, up to the first that fails, with both streams in its tail', async () => {
  const rig = await startRig()
  const evidence = [
    check('test -f edit'),
    check('echo out; echo err >&2; echo more; exit 3'),
    check('echo ran > ~/third'),
  ]
  expect((await rig.run(edit, { step: { evidence } })).checks).toMatchObject([
    { cmd: 'test -f edit', result: 'passed' },
    { result: 'failed', exitCode: 3, outputTail: 'out\nerr\nmore\n' },
  ])
  expect(rig.note('third')).toBe('')
})

test('a check of a report is given the step and its response, under both prefixes', async () => {
  const rig = await startRig()
  const evidence = ['PACELINE', 'BULLSWARM'].map((name) =>
    check(`test -d "$${name}_RUN_DIR" && echo "$${name}_EVIDENCE $${name}_STEP_ID" && cat "$${name}_STEP_OUTPUT"`),
  )
  const step = { lane: 'analyze' as const, deliverable: { type: 'report' as const, paths: [] }, evidence }
  const facts = await rig.run(finish('The answer'), { stepId: 'review', step })
  expect(facts.changes).toBeNull()
  expect(facts.checks.map(({ outputTail }) => outputTail)).toEqual(['1 review\nThe answer', '1 review\nThe answer'])
})

test('a check that overruns is timed out with its tree', async () => {
  const rig = await startRig()
  const evidence = [check('trap "" TERM; sleep 300 & echo $! > ~/child; wait', 1.5)]
  expect((await rig.run(edit, { step: { evidence } })).checks).toMatchObject([{ result: 'timed-out' }])
  expect(await alive(await rig.pidIn('child'))).toBe(false)
})

test("a check may leave files of its own, but not change the step's", async () => {
  const rig = await startRig()
  const evidence = [check('echo > coverage'), check('echo formatted >> edit')]
  expect((await rig.run(edit, { step: { evidence } })).checks).toMatchObject([
    { result: 'passed' },
    { result: 'changed-files', outputTail: expect.stringContaining('changed edit') },
  ])
  const step = { files: ['edit', 'declared'], evidence: [check('echo > declared')] }
  expect((await rig.run(edit, { step })).checks).toMatchObject([{ result: 'changed-files' }])
})

test("a check's output is bounded, on disk and in the report", async () => {
  const rig = await startRig()
  const evidence = [check(`yes | head -c 40000000; echo $$ > ~/flooded; ${waitFor('go')}; echo the end`)]
  const attemptId = await rig.send(edit, { step: { evidence } })
  await rig.pidIn('flooded')
  await expect.poll(() => fileSize(rig.attemptFile(attemptId, 'check-1/stdout'))).toBeLessThan(10_000_000)
  rig.touch('go')
  const [result] = (await rig.server.facts(attemptId)).checks
  expect(result?.outputTail).toMatch(/y\nthe end\n$/)
  expect(result?.outputTail).toHaveLength(limits.checkOutputBytes)
})

test('a check that cannot be started says so', async () => {
  const rig = await startRig()
  const { checks } = await rig.run(edit, { step: { evidence: [check('echo \0')] } })
  expect(checks).toMatchObject([{ result: 'could-not-run', exitCode: null }])
})
