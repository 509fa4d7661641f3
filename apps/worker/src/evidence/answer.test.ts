import { limits } from '@paceline/engine/rules'
import { expect, test } from 'vitest'
import { checkAnswer } from './answer'

const schema = { type: 'object', required: ['ok'], properties: { ok: { type: 'boolean' } } }
const fenced = (text: string, info = 'json') => `\`\`\`${info}\n${text}\n\`\`\`\n`

test.each([
  ['a bare response', '\uFEFF { "ok": true }\r\n'],
  ['the last block', `${fenced('{"ok": false}')}On second thoughts:\n${fenced('{"ok": true}')}`],
  ['the last block that is JSON', `${fenced('{"ok": true}', '')}Run:\n${fenced('npm test', 'sh')}`],
  ['an indented block with CRLF', '- Answer:\r\n  ```JSON\r\n  {"ok": true}\r\n  ```\r\n'],
  ['a block that is never closed', 'Here:\n```json\n{"ok": true}'],
  ['the block before a quoted example', `${fenced('{"ok": true}')}\`\`\`\`md\n${fenced('{"ok": false}')}\`\`\`\``],
])('takes %s', (_, response) => {
  expect(checkAnswer(schema, response)).toEqual({ json: '{"ok":true}', problems: [] })
})

test('keeps an answer that does not match, with its problems', () => {
  expect(checkAnswer(schema, fenced('{"ok": "yes"}'))).toEqual({
    json: '{"ok":"yes"}',
    problems: [expect.stringMatching(/^ok .*true or false|^ok .*boolean/)],
  })
})

test.each([
  ['has no answer', 'It is all fine.'],
  ['not valid JSON', fenced('{ok: true}')],
  ['over 256 KiB', fenced(JSON.stringify({ ok: true, more: 'é'.repeat(limits.answerBytes / 2) }))],
  ['nested too deeply', '['.repeat(100_000) + ']'.repeat(100_000)],
])('says "%s"', (problem, response) => {
  expect(checkAnswer(schema, response)).toEqual({ json: null, problems: [expect.stringContaining(problem)] })
})
