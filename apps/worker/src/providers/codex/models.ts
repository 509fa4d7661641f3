import { z } from 'zod'
import type { Model } from '../model-catalog'
import type { ProviderContext } from '../provider'
import { askAppServer } from './app-server'

const listSchema = z.object({
  data: z.array(
    z.object({
      model: z.string(),
      isDefault: z.boolean().catch(false),
      supportedReasoningEfforts: z.array(z.object({ reasoningEffort: z.string() })).catch([]),
    }),
  ),
})

export async function readModels(context: ProviderContext): Promise<Model[]> {
  const { data } = await askAppServer(context, { method: 'model/list', params: {} }, listSchema)
  return data.map(({ model, isDefault, supportedReasoningEfforts }) => ({
    id: model,
    isDefault,
    reasoningLevels: supportedReasoningEfforts.map(({ reasoningEffort }) => reasoningEffort),
  }))
}
