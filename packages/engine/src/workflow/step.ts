import { z } from 'zod'

export const laneSchema = z.enum(['analyze', 'build', 'chore'])
export type Lane = z.infer<typeof laneSchema>

export const effortSchema = z.enum(['high', 'medium', 'low'])
export type Effort = z.infer<typeof effortSchema>

/** What a project lets its agents do. `standard` lets each lane do real work with nobody there to grant more. */
export const permissionsSchema = z.enum(['restricted', 'standard', 'full'])
export type Permissions = z.infer<typeof permissionsSchema>

export const deliverableSchema = z.object({
  type: z.enum(['files', 'data', 'media', 'report', 'outward']),
  /** Relative paths that `data` and `media` must leave behind. */
  paths: z.array(z.string()),
})
export type Deliverable = z.infer<typeof deliverableSchema>

export const evidenceSchema = z.object({
  type: z.literal('command'),
  cmd: z.string(),
  timeoutSec: z.number(),
})
export type Evidence = z.infer<typeof evidenceSchema>

const useAndAvoidSchema = z.object({ use: z.array(z.string()), avoid: z.array(z.string()) })

/** Hard filters by name. An empty `use` allows all. */
export const routeSchema = z.object({ pools: useAndAvoidSchema, providers: useAndAvoidSchema })
export type Route = z.infer<typeof routeSchema>

/** A step with every default filled in. Its prompt is kept apart, because the rules never read it. */
export const stepSpecSchema = z.object({
  lane: laneSchema,
  effort: effortSchema,
  route: routeSchema,
  deliverable: deliverableSchema,
  /** The exact relative paths it will write. Empty means that a writer may write anywhere. */
  files: z.array(z.string()),
  evidence: z.array(evidenceSchema),
  retry: z.number(),
  timeoutSec: z.number().nullable(),
})
export type StepSpec = z.infer<typeof stepSpecSchema>

export function laneWrites(lane: Lane): boolean {
  return lane !== 'analyze'
}
