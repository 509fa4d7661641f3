import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import { ApprovalCard } from './approval-card'

/** A run's open decisions, or those of one of its nodes. The page around it says if the run cannot be read. */
export function RunApprovals({ run, node }: { run: string; node?: string }): ReactNode {
  const { data } = useQuery(api.approvals.list.queryOptions({ run, node }))
  return data?.approvals.map((approval) => <ApprovalCard key={approval.id} approval={approval} />)
}
