import { echo } from './echo/echo'
import type { Provider } from './provider'

export type * from './provider'

export const providers: readonly Provider[] = [echo]

export function findProvider(name: string): Provider | undefined {
  return providers.find((provider) => provider.name === name)
}
