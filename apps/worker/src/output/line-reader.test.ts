import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createSandbox } from '../testing/sandbox'
import { type Line, LineReader, MAX_LINE_BYTES, readLines } from './line-reader'
import { readTail } from './tail'

test('however the writes are cut, the lines are the same and cover the file', async () => {
  const path = join(createSandbox().root, 'output')
  const line = fc.string({ unit: fc.constantFrom('a', ' ', 'é', '€', '😀'), minLength: 1 })
  const property = fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 20 }), async (texts, writeBytes) => {
    const bytes = Buffer.from(texts.join('\n'))
    writeFileSync(path, '')
    const reader = new LineReader(path)
    const lines: Line[] = []
    for (let at = 0; at < bytes.length; at += writeBytes) {
      appendFileSync(path, bytes.subarray(at, at + writeBytes))
      lines.push(...((await reader.nextBlock()) ?? []))
    }
    lines.push(...reader.flush())
    expect(lines.map(({ text }) => text)).toEqual(texts)
    expect([0, ...lines.map(({ to }) => to)]).toEqual([...lines.map(({ from }) => from), bytes.length])
  })
  await fc.assert(property, { seed: 1, numRuns: 40 })
})

test('a BOM and CRLF are dropped, and only a line over the limit is skipped', async () => {
  const path = join(createSandbox().root, 'output')
  writeFileSync(path, `\uFEFFab\r\n${'x'.repeat(MAX_LINE_BYTES - 1)}\n${'x'.repeat(MAX_LINE_BYTES)}\nend`)
  const lengths = []
  for await (const { text } of readLines(path)) lengths.push(text?.length ?? null)
  expect(lengths).toEqual([2, MAX_LINE_BYTES - 1, null, 3])
})

test('a tail starts at a whole character', () => {
  const path = join(createSandbox().root, 'output')
  writeFileSync(path, '😀😀😀')
  expect(readTail(path, 7)).toBe('😀')
})
