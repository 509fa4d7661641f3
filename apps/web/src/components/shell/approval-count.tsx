import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api } from '@/client/api'

export function ApprovalCount(): ReactNode {
  const count = useQuery(api.approvals.count.queryOptions()).data?.count
  if (!count) return null
  return (
    <span className="ml-auto min-w-5 rounded-full bg-warn px-1.5 text-center text-xs leading-5 font-semibold text-panel">
      {count} <span className="sr-only">waiting</span>
    </span>
  )
}
