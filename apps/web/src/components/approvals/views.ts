import type { inferRouterOutputs } from '@trpc/server'
import type { AppRouter } from '@/routers'

type Outputs = inferRouterOutputs<AppRouter>

export type Approval = Outputs['approvals']['list']['approvals'][number]
export type ApprovalFacts = NonNullable<Approval['facts']>
