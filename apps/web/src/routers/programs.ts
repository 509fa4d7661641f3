import * as services from '@paceline/engine/server'
import { z } from 'zod'
import { procedure, rest, router, served } from './trpc'

export const programsRouter = router({
  validate: procedure
    .meta(rest('POST', '/programs/validate', "All of a program's problems, or its nodes"))
    .input(services.validateProgramSchema)
    .output(services.validationSchema)
    .query(({ ctx, input }) => served(services.validateProgram(ctx.engine, ctx.caller, input))),
  previewAddition: procedure
    .meta(rest('POST', '/runs/{run}/additions/preview', 'What an addition would add, with its commands'))
    .input(services.additionSchema)
    .output(services.additionPreviewSchema)
    .query(({ ctx, input }) => served(services.previewAddition(ctx.engine, input))),
  capabilities: procedure
    .meta(rest('GET', '/programs/capabilities', 'The pools, models and limits that a program can use'))
    .input(z.void())
    .output(services.capabilitiesSchema)
    .query(({ ctx }) => services.readCapabilities(ctx.engine)),
})
