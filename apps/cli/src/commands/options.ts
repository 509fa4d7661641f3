import { reasoningSchema, type UsageLimitPolicy, usageLimitPolicySchema } from '@paceline/engine/rules'
import { Option } from 'commander'
import { oneOf } from '../input/values'

export function modelOption(): Option {
  return new Option('--model <id>', "an exact id from `paceline workflow capabilities` (default: the pool's own)")
}

export function reasoningOption(): Option {
  const levels = reasoningSchema.options
  return new Option('--reasoning <level>', `${levels.join(', ')} (default: the agent CLI's own)`).argParser(
    oneOf(levels),
  )
}

export function usageLimitOption(fallback: UsageLimitPolicy): Option {
  const meaning = `ask you, wait for the reset, or move to another pool (default: the project's, else ${fallback})`
  return new Option('--on-usage-limit <policy>', meaning).argParser(oneOf(usageLimitPolicySchema.options))
}
