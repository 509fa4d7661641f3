import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { claudeCode } from './claude-code/claude-code'
import { codex } from './codex/codex'
import { providers } from './index'
import { fixture, readStream } from './testing/read-stream'
import { contextWith, launchRequest, loginOf } from './testing/scratch'

test.each(providers)('$name fails a run with no final event, even on exit 0, and names the cause', (provider) => {
  const { outcome } = readStream(provider, 'Starting up\n', { stderrTail: '\u001b[31mError: bad config\u001b[0m\n' })
  expect(outcome).toMatchObject({ kind: 'process', message: expect.stringMatching(/code 0 .*: Error: bad config$/) })
})

test('claude-code makes no pool of a subscription whose token would go to a gateway', async () => {
  const claude = `echo '{"loggedIn": true, "authMethod": "claude.ai"}'`
  const detect = (ANTHROPIC_BASE_URL: string) =>
    claudeCode.detect(contextWith({ claude }, { ANTHROPIC_BASE_URL, ANTHROPIC_AUTH_TOKEN: 'k' }))
  expect(await detect('https://gateway.invalid')).toMatchObject({
    status: 'broken',
    logins: [],
    problem: expect.stringContaining('gateway.invalid'),
  })
  expect((await detect('http://127.0.0.1:1')).status).toBe('signed-in')
})

describe.each([
  { provider: claudeCode, program: 'claude', keys: { ANTHROPIC_API_KEY: 'k', ANTHROPIC_AUTH_TOKEN: 'k' } },
  { provider: codex, program: 'codex', keys: { CODEX_API_KEY: 'k', OPENAI_API_KEY: 'k' } },
])('$provider.name', ({ provider, program, keys }) => {
  test.each([
    ['401', 'auth'],
    ['429', 'throttle'],
    ['limit', 'quota'],
    ['limit-weekly', 'quota'],
    ['no-credit', 'billing'],
    ['500', 'provider'],
    ['overloaded', 'provider'],
    ['context', 'context'],
    ['model', 'model'],
  ])('reads the capture %s as %s', (capture, kind) => {
    const { outcome, response, events } = readStream(provider, fixture(provider, capture), { exitCode: 1 })
    expect(outcome).toMatchObject({ type: 'failed', kind })
    expect(response).toBe('')
    expect(events.at(-1)).toEqual({ type: 'final' })
  })

  test('takes a clean final event over a passing error and an exit code of 1', () => {
    const result = readStream(provider, fixture(provider, '429-once'), { exitCode: 1, stderrTail: 'Connection failed' })
    expect(result.events).toContainEqual({ type: 'notice', text: expect.any(String) })
    expect(result).toMatchObject({ outcome: { type: 'ok' }, response: 'MOCK_DONE' })
  })

  test("never takes the agent's words for a failure, even if the run is cut short", () => {
    const quote = "You've hit your usage limit · resets 8pm (UTC). API Error: 429 rate_limit"
    const output = fixture(provider, 'edit').replaceAll('MOCK_DONE', quote).replaceAll('/repo/hello.txt', quote)
    expect(readStream(provider, output)).toMatchObject({ outcome: { type: 'ok' }, response: quote })
    const cutShort = readStream(provider, output.trim().replace(/\n.*$/, ''))
    expect(cutShort).toMatchObject({ outcome: { kind: 'process', resetsAt: null }, response: quote })
  })

  test('classifies the stderr of a run that printed nothing else', () => {
    const { outcome } = readStream(provider, '', { stderrTail: 'weekly limit · resets Jan 2, 8am (Europe/Berlin)' })
    expect(outcome).toMatchObject({ kind: 'quota', resetsAt: '2027-01-02T07:00:00.000Z' })
  })

  test('reads on when any field of an event changes its type', () => {
    const events = ['edit', 'limit'].flatMap((name) => fixture(provider, name).trim().split('\n'))
    const fields = [...new Set(events.join().match(/(?<=")\w+(?=":)/g))]
    const change = fc.tuple(fc.constantFrom(...fields), fc.jsonValue({ maxDepth: 2 }))
    fc.assert(
      fc.property(change, ([field, value]) => {
        const changed = events.map((line) => JSON.parse(line, (key, old) => (key === field ? value : old)))
        const result = readStream(provider, changed)
        expect(result.outcome.type).toMatch(/ok|failed/)
        expect(JSON.stringify(result)).not.toMatch(/NaN|Invalid Date/)
      }),
      { seed: 1, numRuns: 300 },
    )
  })

  test('keeps API keys from a subscription, and gives them to a key login', () => {
    const context = contextWith({ [program]: '' }, { ...keys, HTTPS_PROXY: 'kept' })
    const { env } = provider.launch(context, launchRequest({ login: loginOf(provider.name) }))
    expect(Object.keys(env).filter((name) => name in keys)).toEqual([])
    expect(env.HTTPS_PROXY).toBe('kept')
    expect(provider.launch(context, launchRequest({ login: loginOf(provider.name, 'api-key') })).env).toMatchObject(
      keys,
    )
  })

  test("keeps API keys from a subscription's meter", async () => {
    const script = `echo "saw [${Object.keys(keys).map((name) => `$${name}`)}]" >&2`
    const result = await provider.meter?.read(contextWith({ [program]: script }, keys), loginOf(provider.name))
    expect(result).toMatchObject({ type: 'failed', message: expect.stringContaining('saw [,]') })
  })

  test('names the install command when the CLI is missing', async () => {
    const context = contextWith({})
    expect(await provider.detect(context)).toMatchObject({ status: 'not-installed', logins: [] })
    expect(() => provider.launch(context, launchRequest({ login: loginOf(provider.name) }))).toThrow('npm install -g')
  })

  test('reports a CLI that crashes as broken, with what it said', async () => {
    const install = await provider.detect(contextWith({ [program]: 'echo "needs a newer glibc" >&2; exit 1' }))
    expect(install).toMatchObject({ status: 'broken', problem: expect.stringContaining('needs a newer glibc') })
  })
})
