import { expect, test } from 'vitest'
import { createSandbox } from '../testing/sandbox'
import { checkSchema } from './schema-check'
import { withinTimeLimit } from './time-limit'

function setUp(data: string) {
  const box = createSandbox()
  box.write('schema.json', '\uFEFF{\r\n"type": "object", "required": ["id"]\r\n}')
  box.write('data', data)
  const check = (overrides = {}, stopped = () => false) =>
    checkSchema(
      { type: 'schema', file: 'data', schema: 'schema.json', format: 'json', timeoutSec: 60, ...overrides },
      { root: box.workspace, response: data, stopped },
    )
  return { ...box, check }
}

test.each([
  [{}, '\uFEFF{"id": 1}\r\n', 'passed', /^$/],
  [{}, '{}', 'failed', /id/],
  [{}, '', 'failed', /^Not valid JSON/],
  [{ format: 'jsonl' }, '\uFEFF{"id": 1}\r\n\r\n{"id": 2}', 'passed', /2$/],
  [{ format: 'jsonl' }, '{"id": 1}\n\n{}\n{oops\n', 'failed', /^Line 3: .*id.*\nLine 4: Not valid JSON/],
  [{ format: 'jsonl' }, '{}\n'.repeat(30), 'failed', /Line 20: .*\nThere are more problems\.$/],
  [{ format: 'jsonl' }, '\n', 'failed', /no records/],
  [{ file: '$output' }, 'Here:\n```json\n{"id": 1}\n```\nDone.', 'passed', /^$/],
  [{ file: '$output' }, '```\n{"id": 1}\n```\n```\n{"id": 2}\n```', 'failed', /^Not valid JSON/],
  [{ file: 'absent' }, '', 'failed', /absent does not exist/],
  [{ schema: 'absent' }, '{}', 'could-not-run', /schema absent does not exist/],
  [{ schema: 'data' }, '{"type": "thing"}', 'could-not-run', /not a usable JSON Schema/],
  [{ schema: 'data' }, '{', 'could-not-run', /not a usable JSON Schema/],
  [{ timeoutSec: 0 }, '{"id": 1}', 'timed-out', /time-out/],
])('%j on %j has %s', async (overrides, data, result, tail) => {
  expect(await setUp(data).check(overrides)).toEqual({ result, outputTail: expect.stringMatching(tail) })
})

test('follows a link only inside the workspace, and reads no pipe or huge file', async () => {
  const { sh, check } = setUp('{"id": 1}')
  sh('cp data ../outside; ln -s data in; ln -s .. up; mkfifo pipe; dd if=/dev/null of=huge bs=1 seek=40000000')
  expect(await Promise.all(['in', 'up/outside', 'pipe', 'huge'].map((file) => check({ file })))).toMatchObject([
    { result: 'passed' },
    { result: 'could-not-run', outputTail: expect.stringContaining('out of the workspace') },
    { result: 'failed', outputTail: expect.stringContaining('not a plain file') },
    { result: 'could-not-run', outputTail: expect.stringContaining('over 32 MiB') },
  ])
})

test('can be stopped part of the way through a long file', async () => {
  let turns = 0
  expect(await setUp('{"id": 1}\n'.repeat(1_000_000)).check({ format: 'jsonl' }, () => ++turns > 1)).toBeNull()
})

test('work that never yields is interrupted', () => {
  const spin = () => {
    for (;;);
  }
  expect(withinTimeLimit(5, spin)).toBe('timed-out')
})
