import { z } from 'zod'
import { askCli } from '../agent-cli'
import type { Model } from '../model-catalog'
import { findJson } from '../parse-json'
import type { ProviderContext } from '../provider'
import { CONTROL_ARGS, cli } from './cli'

const modelSchema = z
  .object({ value: z.string(), resolvedModel: z.string(), supportedEffortLevels: z.array(z.string()).catch([]) })
  .transform(({ value, resolvedModel, supportedEffortLevels }) => ({
    id: resolvedModel,
    isDefault: value === 'default',
    reasoningLevels: supportedEffortLevels,
  }))

const replySchema = z.object({ type: z.literal('control_response'), response: z.unknown() })
const modelsSchema = z.object({ response: z.object({ models: z.array(modelSchema) }) })

export async function readModels(context: ProviderContext): Promise<Model[]> {
  const { response } = await askCli(cli, context, {
    args: CONTROL_ARGS,
    messages: [{ type: 'control_request', request_id: 'models', request: { subtype: 'list_models' } }],
    readAnswer: (stdout) => findJson(replySchema, stdout),
  })
  return modelsSchema.parse(response).response.models
}
