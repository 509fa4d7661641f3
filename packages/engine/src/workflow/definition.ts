import { z } from 'zod'
import { limits } from './limits'
import type { StepSpec } from './step'

export const conditionSchema = z.union([
  z.object({ step: z.string(), field: z.string(), equals: z.boolean() }),
  z.object({ step: z.string(), evidence: z.literal('passed') }),
])
export type Condition = z.infer<typeof conditionSchema>

export const gateSpecSchema = z.object({ when: conditionSchema.nullable(), note: z.string().nullable() })
export type GateSpec = z.infer<typeof gateSpecSchema>

export const loopSpecSchema = z.object({ steps: z.array(z.string()), until: conditionSchema, maxRounds: z.number() })
export type LoopSpec = z.infer<typeof loopSpecSchema>

/** A step, gate or loop with every default filled in. A loop's `dependsOn` is empty: it goes by its steps. */
export type NodeShape = { id: string; dependsOn: string[] } & (
  | { kind: 'step'; spec: StepSpec }
  | { kind: 'gate'; spec: GateSpec }
  | { kind: 'loop'; spec: LoopSpec }
)

/** A node as a program defines it. */
export type NodeDefinition = NodeShape & {
  /** Empty for a gate or a loop. */
  prompt: string
  /** It is a build or chore step with no `evidence` key, so the project's default checks apply. */
  takesDefaultChecks: boolean
}

export function withDefaultChecks(nodes: NodeDefinition[], commands: string[]): NodeDefinition[] {
  const timeoutSec = limits.checkTimeoutSec.projectDefault
  const evidence = commands.map((cmd) => ({ type: 'command' as const, cmd, timeoutSec, isProjectDefault: true }))
  return nodes.map((node) =>
    node.kind === 'step' && node.takesDefaultChecks ? { ...node, spec: { ...node.spec, evidence } } : node,
  )
}
