import { echo } from '../providers/echo/echo'
import type { Provider } from '../providers/provider'

/** An agent whose prompt is a shell script, and which speaks the echo provider's stream. */
export const shellProvider: Provider = {
  name: 'shell',
  description: 'Runs its prompt',
  detect: async () => ({
    provider: 'shell',
    status: 'signed-in',
    version: null,
    problem: null,
    installCommand: null,
    loginCommand: 'shell login',
    logins: [{ name: 'shell', accountHash: null, billing: 'simulated', plan: null, hasMeter: false, models: null }],
  }),
  launch: ({ env }) => ({ argv: ['/bin/sh', '-c', 'eval "$(cat)"'], env }),
  createParser: echo.createParser,
  meter: null,
}

export const resultLine = (response: string) =>
  JSON.stringify({ type: 'result', response, failure: null, refusedTools: [] })

export const emit = (event: object) => `printf '%s\\n' '${JSON.stringify(event)}'`
export const say = (text: string) => emit({ type: 'text', text })
export const finish = (response = 'Done.') => `printf '%s\\n' '${resultLine(response)}'`
export const waitFor = (note: string) => `until [ -e ~/${note} ]; do sleep 0.02; done`
