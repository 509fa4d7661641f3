import { expect, test } from 'vitest'
import { intoRows, timeAxis } from './time-axis'

const MINUTE_MS = 60_000
const span = (start: number, end: number) => ({ startMs: start * MINUTE_MS, endMs: end * MINUTE_MS })

test('a night of waiting takes a sliver of the axis', () => {
  const axis = timeAxis([span(0, 10), span(2, 4), span(600, 610)])
  expect(axis.breaks).toEqual([span(10, 600)])
  expect([0, 10, 600, 610].map((minute) => axis.at(minute * MINUTE_MS).toFixed(2))).toEqual([
    '0.00',
    '0.48',
    '0.52',
    '1.00',
  ])
})

test('attempts share a row unless they overlap', () => {
  expect(intoRows([span(0, 10), span(2, 4), span(5, 12), span(10, 11)])).toEqual([
    [span(0, 10), span(10, 11)],
    [span(2, 4), span(5, 12)],
  ])
})
