import type { inferRouterInputs, inferRouterOutputs } from '@trpc/server'
import type { AppRouter } from '../routers'

type Inputs = inferRouterInputs<AppRouter>
type Outputs = inferRouterOutputs<AppRouter>

export type Status = Outputs['system']['status']
export type Overview = Outputs['overview']['get']
export type Decision = Overview['decisions'][number]
export type Assignment = Overview['running'][number]
export type Pool = Outputs['pools']['list']['pools'][number]
export type PoolWindow = Pool['windows'][number]
export type Project = Outputs['projects']['list']['projects'][number]
export type RunSummary = Outputs['runs']['list']['runs'][number]
export type Run = Outputs['runs']['get']
export type Step = Run['steps'][number]
export type Attempt = Step['attempts'][number]
export type TranscriptEntry = Outputs['attempts']['transcript']['entries'][number]
export type PickQuery = Inputs['runs']['preview']
export type TaskInput = Inputs['runs']['start']
