import { attemptsRouter } from './attempts'
import { overviewRouter } from './overview'
import { poolsRouter } from './pools'
import { projectsRouter } from './projects'
import { runsRouter } from './runs'
import { systemRouter } from './system'
import { router } from './trpc'

export const appRouter = router({
  system: systemRouter,
  overview: overviewRouter,
  pools: poolsRouter,
  projects: projectsRouter,
  runs: runsRouter,
  attempts: attemptsRouter,
})

export type AppRouter = typeof appRouter
