import { claudeCode } from './claude-code/claude-code'
import { codex } from './codex/codex'
import { echo } from './echo/echo'
import type { Provider } from './provider'

export type * from './provider'
export { type Replay, replay, replayMeter, type SavedRun } from './replay'

export const providers: readonly Provider[] = [claudeCode, codex, echo]

export function findProvider(name: string): Provider | undefined {
  return providers.find((provider) => provider.name === name)
}
