import type { ReactNode } from 'react'
import { ButtonLink } from '../ui/button'

export function AllRunsLink(): ReactNode {
  return (
    <ButtonLink href="/runs" size="small">
      See all runs
    </ButtonLink>
  )
}
