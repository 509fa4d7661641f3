import { expect, test } from 'vitest'
import { askCli } from './agent-cli'
import { cli } from './codex/cli'
import { contextWith } from './testing/scratch'

const readAnswer = (stdout: string) => stdout.match(/^answer: (.*)\n/m)?.[1] ?? null

test('holds stdin open until the answer, and then lets the CLI end by itself', async () => {
  const context = contextWith({ codex: 'read -r request; echo noise; echo "answer: $request"; read -r more' })
  expect(await askCli(cli, context, { args: [], messages: [{ id: 1 }], readAnswer })).toBe('{"id":1}')
})

test('gives up on a CLI that hangs, even if its child holds the output open', async () => {
  const context = contextWith({ codex: 'trap "" TERM; /bin/sleep 600 & wait' })
  await expect(askCli(cli, context, { args: ['app-server'], readAnswer }, 100)).rejects.toThrow(
    '`codex app-server` did not answer within 0.1 seconds.',
  )
})
