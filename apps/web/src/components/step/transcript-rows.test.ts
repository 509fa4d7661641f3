import { expect, test } from 'vitest'
import { TranscriptRows } from './transcript-rows'

test('results find their calls in any order, and one whose call was left out is still shown', () => {
  const gathered = new TranscriptRows()
  for (const callId of ['a', 'b']) gathered.add({ type: 'tool-call', callId, tool: 'shell', input: callId })
  for (const callId of ['b', 'lost', 'a'])
    gathered.add({ type: 'tool-result', callId, output: `of ${callId}`, failed: false })
  expect(gathered.rows).toMatchObject([
    { input: 'a', result: { output: 'of a' } },
    { input: 'b', result: { output: 'of b' } },
    { input: '', result: { output: 'of lost' } },
  ])
})
