import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { claudeCode } from './claude-code/claude-code'
import { codex } from './codex/codex'
import { replay, replayMeter } from './replay'
import { CAPTURED_AT, fixture } from './testing/read-stream'
import { scratchFolder } from './testing/scratch'

function save(content: string): string {
  const file = path.join(scratchFolder(), 'saved')
  writeFileSync(file, content)
  return file
}

const asSavedOnWindows = (text: string) => `\uFEFF${text.trim().replaceAll('\n', '\r\n\r\n')}`
const replayText = (output: string) => replay(claudeCode, { stdoutPath: save(output), exitCode: 1, now: CAPTURED_AT })

test('replays a usage limit, however the file was saved', async () => {
  const output = fixture(claudeCode, 'limit').replace(/^.*\n/, '')
  for (const saved of [output, asSavedOnWindows(output)]) {
    expect(await replayText(saved)).toEqual({
      outcome: 'quota',
      text: "You've hit your 5-hour limit · resets 12:50pm (UTC)",
      resetsAt: '2026-12-25T12:50:57.000Z',
      windows: [
        { minutes: 300, usedPct: 100, resetsAt: '2026-12-25T12:50:57.000Z' },
        { minutes: 10080, usedPct: 17, resetsAt: '2026-12-29T10:50:57.000Z' },
      ],
    })
  }
})

test('replays a run that drew on paid credits as a usage limit', async () => {
  const output = fixture(claudeCode, 'edit').replace('"isUsingOverage":false', '"isUsingOverage":true')
  expect(await replayText(output)).toMatchObject({ outcome: 'quota', resetsAt: '2026-12-25T12:50:53.000Z' })
})

test('reads the result after a line too long to hold, with its characters intact', async () => {
  const answer = '€'.repeat(100_000)
  const output = `${'x'.repeat(9 * 2 ** 20)}\n${fixture(claudeCode, 'edit').replaceAll('MOCK_DONE', answer).trim()}`
  expect(await replayText(output)).toMatchObject({ outcome: 'ok', text: answer })
})

test.each([claudeCode, codex])('replays a meter reply of $name, as lines or pretty-printed', async (provider) => {
  const lines = fixture(provider, 'meter')
  const pretty = JSON.stringify(JSON.parse(lines.trim().split('\n').at(-1)), null, 2)
  for (const saved of [lines, asSavedOnWindows(lines), asSavedOnWindows(pretty)]) {
    const { outcome, windows } = await replayMeter(provider, save(saved))
    expect([outcome, ...windows.map(({ usedPct }) => usedPct)]).toEqual(['ok', 42, 17])
  }
})

test('says what is wrong with a file that it cannot use', async () => {
  const missing = path.join(scratchFolder(), 'missing')
  const run = { stdoutPath: save(''), stderrPath: missing, exitCode: 0, now: CAPTURED_AT }
  await expect(replay(codex, run)).rejects.toThrow(`There is no file at ${missing}`)
  await expect(replayMeter(codex, save(' '.repeat(2 ** 21)))).rejects.toThrow('too large for a meter reply')
  expect(await replayMeter(codex, save('hello'))).toMatchObject({ outcome: 'provider', windows: [] })
})
