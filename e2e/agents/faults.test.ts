// The built product, when a real CLI's account fails. A fault changes a pool's health, so each test has its own stack.
import path from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { createDevBox, type DevBox } from '../support/agent-clis/dev-box'
import { type Product, startProduct } from '../support/agent-clis/product'
import { resetIso } from '../support/mock-api/account'

describe.each([
  { provider: 'claude-code', other: 'codex' },
  { provider: 'codex', other: 'claude-code' },
] as const)('$provider', ({ provider, other }) => {
  let box: DevBox
  let product: Product
  beforeEach(async () => {
    box = await createDevBox()
    // With less to spare, the other pool is the second choice.
    box.api.accounts[other].weekly.usedPct = 60
    product = await startProduct(box)
  })
  afterEach(async () => {
    await product?.stop()
    box.remove()
  })
  const health = async () => (await product.rest('/pools')).pools.find(({ name }) => name === provider).health

  test('gives quota with its reset time at a usage limit, and rests the pool until then', async () => {
    const account = box.api.accounts[provider]
    account.scenario = { type: 'fault', fault: 'usage-limit' }
    const result = await product.run(provider, await product.gitProject(), ['Add a greeting.'])
    expect(result).toMatchObject({
      ok: false,
      failureKind: 'quota',
      retryAfter: resetIso(account.fiveHour),
      attemptCount: 1,
    })
    expect(await health()).toMatchObject({ until: resetIso(account.fiveHour) })
  })

  test('hands the task to the other pool when its sign-in fails', async () => {
    const project = await product.gitProject()
    box.api.accounts[provider].scenario = { type: 'fault', fault: 'auth' }
    const edit = { type: 'write', path: path.join(project, 'hello.txt'), content: 'hello\n' } as const
    box.api.accounts[other].scenario = { type: 'work', actions: [edit] }
    const { stdout } = await product.cli(['run', '--lane', 'build', '--json', 'Add a greeting.'], { cwd: project })
    expect(await product.attemptsOf(JSON.parse(stdout).runId)).toMatchObject([
      { pool: provider, outcome: 'auth' },
      { pool: other, outcome: 'passed' },
    ])
    expect((await health()).state).toMatch(/quarantined|signed-out/)
  })
})
