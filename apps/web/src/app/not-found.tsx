import type { ReactNode } from 'react'
import { LonePage } from '@/components/shell/lone-page'
import { ButtonLink } from '@/components/ui/button'

export default function NotFound(): ReactNode {
  return (
    <LonePage title="There is no such page">
      <p className="text-muted">Check the address, or start again from the Overview.</p>
      <ButtonLink href="/">Go to the Overview</ButtonLink>
    </LonePage>
  )
}
