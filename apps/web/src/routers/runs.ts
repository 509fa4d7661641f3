import * as services from '@paceline/engine/server'
import { procedure, rest, router, served } from './trpc'

export const runsRouter = router({
  start: procedure
    .meta(rest('POST', '/runs', 'Start a task'))
    .input(services.startTaskSchema)
    .output(services.startedRunSchema)
    .mutation(({ ctx, input }) => {
      const idempotencyKey = input.idempotencyKey ?? ctx.idempotencyKey ?? undefined
      return served(services.startTask(ctx.engine, ctx.caller, { ...input, idempotencyKey }))
    }),
  preview: procedure
    .meta(rest('POST', '/picks/preview', 'Where a task would go now, and why'))
    .input(services.previewQuerySchema)
    .output(services.previewSchema)
    .query(({ ctx, input }) => served(services.previewPick(ctx.engine, ctx.caller, input))),
  list: procedure
    .meta(rest('GET', '/runs', 'Search and page through runs'))
    .input(services.runsQuerySchema)
    .output(services.runsPageSchema)
    .query(({ ctx, input }) => served(services.listRuns(ctx.engine, input))),
  get: procedure
    .meta(rest('GET', '/runs/{run}', 'A run with its steps and attempts'))
    .input(services.runReferenceSchema)
    .output(services.runViewSchema)
    .query(({ ctx, input }) => served(services.readRun(ctx.engine, input))),
  result: procedure
    .meta(rest('GET', '/runs/{run}/result', "A run's verdict, output and pick"))
    .input(services.runReferenceSchema)
    .output(services.runResultSchema)
    .query(({ ctx, input }) => served(services.readResult(ctx.engine, input))),
  events: procedure
    .meta(rest('GET', '/runs/{run}/events', "A run's events from a cursor, waiting for one if asked"))
    .input(services.eventsQuerySchema)
    .output(services.eventsPageSchema)
    .query(({ ctx, input, signal }) => served(services.readEvents(ctx.engine, input, signal))),
  cancel: procedure
    .meta(rest('POST', '/runs/{run}/cancel', 'Cancel a run'))
    .input(services.runReferenceSchema)
    .output(services.startedRunSchema)
    .mutation(({ ctx, input }) => served(services.cancelRun(ctx.engine, input))),
  rerun: procedure
    .meta(rest('POST', '/runs/{run}/steps/{step}/rerun', 'Run a failed or cancelled step again'))
    .input(services.stepReferenceSchema)
    .output(services.startedRunSchema)
    .mutation(({ ctx, input }) => served(services.rerunStep(ctx.engine, input))),
  delete: procedure
    .meta(rest('DELETE', '/runs/{run}', 'Delete a run that has ended'))
    .input(services.runReferenceSchema)
    .output(services.startedRunSchema)
    .mutation(({ ctx, input }) => served(services.deleteRun(ctx.engine, input))),
})
