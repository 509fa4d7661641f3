import { afterEach, describe, expect, test, vi } from 'vitest'
import { fixture, readStream } from '../testing/read-stream'
import { codex } from './codex'
import { meter } from './meter'

afterEach(() => vi.unstubAllEnvs())

const readCapture = (name: string, stderrTail = '') => readStream(codex, fixture(codex, name), { stderrTail })
const logLine = (text: string) => `2026-12-25T10:52:43.268374Z ERROR ${text}\n`

describe('the stream', () => {
  test('gives the transcript of a command, and token counts that do not overlap', () => {
    expect(readCapture('shell')).toEqual({
      events: [
        { type: 'tool-call', callId: 'item_0', tool: 'shell', input: "/bin/bash -lc 'echo from-shell > hello.txt'" },
        { type: 'tool-result', callId: 'item_0', output: '', failed: false },
        { type: 'text', text: 'MOCK_DONE' },
        { type: 'final' },
      ],
      outcome: { type: 'ok' },
      response: 'MOCK_DONE',
      sessionId: '01a2acd4-e2bd-7fb0-826a-65bb36ee5a65',
      model: null,
      usage: {
        inputTokens: 120,
        cacheReadTokens: 80,
        cacheWriteTokens: 0,
        outputTokens: 40,
        reasoningTokens: 10,
        costUsd: null,
      },
      refusedTools: [],
    })
  })

  test.each([
    ['limit', 'UTC', '2026-12-25T12:52:00.000Z'],
    ['limit', 'Europe/Berlin', '2026-12-25T11:52:00.000Z'],
    ['limit-weekly', 'UTC', '2026-12-29T10:52:00.000Z'],
  ])('reads the reset of %s on a worker in %s', (capture, zone, resetsAt) => {
    vi.stubEnv('TZ', zone)
    expect(readCapture(capture).outcome).toMatchObject({ kind: 'quota', resetsAt })
  })

  test('tells a bad key from a cut stream', () => {
    expect(['401-api-key', 'cut'].map((name) => readCapture(name).outcome.kind)).toEqual(['auth', 'provider'])
  })

  test('keeps the delay that a rate limit asks for', () => {
    const message = 'stream disconnected before completion: Rate limit reached. Please try again in 12s.'
    const { outcome } = readStream(codex, [{ type: 'turn.failed', error: { message } }])
    expect(outcome).toMatchObject({ kind: 'throttle', retryAfterMs: 12_000, resetsAt: null })
  })

  test('blames neither its log nor an error that it was retrying for a run that was cut short', () => {
    const retry = { type: 'error', message: 'Reconnecting... 1/5 (unexpected status 401 Unauthorized)' }
    const { outcome } = readStream(codex, [retry], { stderrTail: logLine('codex_api: Connection failed') })
    expect(outcome).toMatchObject({ kind: 'process' })
  })

  test('names a refused edit, MCP tool or command', () => {
    const refusal = logLine('codex_core::tools::router: error=patch rejected: writing is blocked by read-only sandbox')
    expect(readCapture('mcp-refused', refusal).refusedTools).toEqual(['probe.ping', 'apply_patch'])
    const command = {
      id: 'item_0',
      type: 'command_execution',
      command: 'x',
      aggregated_output: 'Read-only file system',
    }
    const refusedWith = (status: string) =>
      readStream(codex, [{ type: 'item.completed', item: { ...command, status } }]).refusedTools
    expect([refusedWith('failed'), refusedWith('completed')]).toEqual([['shell'], []])
  })
})

describe('the meter', () => {
  test.each([7, 30])('names a primary window of %i days by its length', (days) => {
    const primary = { usedPercent: 1, windowDurationMins: days * 1440, resetsAt: null }
    expect(meter.parse(JSON.stringify({ id: 2, result: { rateLimits: { primary, secondary: null } } }))).toEqual({
      type: 'reading',
      windows: [{ minutes: days * 1440, usedPct: 1, resetsAt: null }],
    })
  })

  test("marks a model's own limit, and lists the shared one once", () => {
    const primary = { usedPercent: 5, windowDurationMins: 300, resetsAt: 1798203207 }
    const rateLimits = { limitId: 'codex', primary }
    const rateLimitsByLimitId = { codex: rateLimits, other: { normalModelSlug: 'small', primary } }
    const window = { minutes: 300, usedPct: 5, resetsAt: '2026-12-25T12:53:27.000Z' }
    expect(meter.parse(JSON.stringify({ rateLimits, rateLimitsByLimitId })).windows).toEqual([
      window,
      { ...window, model: 'small' },
    ])
  })

  test("passes on the app server's error", () => {
    expect(meter.parse(fixture(codex, 'meter-401'))).toMatchObject({
      type: 'failed',
      message: expect.stringContaining('401'),
    })
  })
})
