import { expect } from '@playwright/test'
import type { Stack } from '../../support/stack'

/** `says` waits until a running command has printed the text to stderr. */
export function watch(command: ReturnType<Stack['cli']>) {
  let progress = ''
  command.stderr.on('data', (chunk) => {
    progress += chunk
  })
  return { command, says: (text: string) => expect.poll(() => progress).toContain(text) }
}
