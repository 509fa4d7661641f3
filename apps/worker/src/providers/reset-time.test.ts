import { afterEach, expect, test, vi } from 'vitest'
import { readDelayMs, readResetTime } from './reset-time'

afterEach(() => vi.unstubAllEnvs())

test.each([
  [
    'a date in the next year',
    '2026-12-30T12:00Z',
    'weekly limit · resets Jan 2, 8am (Europe/Berlin)',
    '2027-01-02T07:00Z',
  ],
  ['a date just past, in the last year', '2027-01-01T03:00Z', 'resets Dec 31 at 11:30pm (UTC)', '2026-12-31T23:30Z'],
  ['a full date', '2026-12-30T12:00Z', 'or try again at Jan 3rd, 2027 12:27 AM.', '2027-01-03T00:27Z'],
  ['a zone ahead', '2026-04-15T09:43Z', 'resets 8pm (Asia/Tokyo)', '2026-04-15T11:00Z'],
  ['a night when the clocks go back', '2026-11-01T04:30Z', 'resets 4am (America/New_York)', '2026-11-01T09:00Z'],
  ['the second of two equal clock times', '2026-11-01T06:10Z', 'resets 1:30am (America/New_York)', '2026-11-01T06:30Z'],
  ['a time that has just passed', '2026-07-10T08:03Z', 'resets 10am (Europe/Zurich)', '2026-07-10T08:00Z'],
  ['a 5-hour reset long past', '2026-07-10T10:00Z', '5-hour limit · resets 10am (Europe/Zurich)', '2026-07-10T08:00Z'],
  ['a weekly reset tomorrow', '2026-07-10T10:00Z', 'weekly limit · resets 10am (Europe/Zurich)', '2026-07-11T08:00Z'],
  ['a time after midnight', '2026-07-10T22:00Z', '5-hour limit · resets 12:30am (UTC)', '2026-07-11T00:30Z'],
  ['a weekday', '2026-07-10T22:00Z', 'resets Monday 14:30 UTC', '2026-07-13T14:30Z'],
  ['a narrow space before PM', '2026-07-10T10:00Z', 'Try again at 12:52\u202fPM.', '2026-07-10T12:52Z'],
  ['a span', '2026-07-10T10:00Z', 'try again in 2 days 3 hours 5 minutes.', '2026-07-12T13:05Z'],
])('reads %s', (_case, now, message, expected) => {
  vi.stubEnv('TZ', 'UTC')
  expect(readResetTime(message, new Date(now))).toBe(new Date(expected).toISOString())
})

test("reads a clock time with no zone in the process's zone", () => {
  vi.stubEnv('TZ', 'America/Los_Angeles')
  expect(readResetTime('try again at 3:15 PM.', new Date('2026-07-10T20:00Z'))).toBe('2026-07-10T22:15:00.000Z')
})

test.each([
  'try again later',
  'resets soon',
  'resets 8pm (Mars/Olympus)',
  'resets Feb 30, 8am (UTC)',
  'resets 13pm',
  'resets 25:00',
  'resets 3 times a day',
  'try again in 2 fortnights',
])('invents no time for "%s"', (message) => {
  expect(readResetTime(message, new Date('2026-07-10T10:00Z'))).toBeNull()
})

test.each([
  ['Please try again in 2.5s.', 2500],
  ['try again in 1m30s', 90_000],
  ['try again in 200ms', 200],
])('reads the delay in "%s"', (message, delayMs) => {
  expect(readDelayMs(message)).toBe(delayMs)
})
