'use client'

import type { ReactNode } from 'react'
import { LonePage } from '@/components/shell/lone-page'
import { Button } from '@/components/ui/button'
import { Output } from '@/components/ui/code'

export default function PageFailure({ error }: { error: Error }): ReactNode {
  return (
    <LonePage title="This page failed">
      <p className="text-muted">Your runs are not affected. Reload to try again.</p>
      <Output label="The error" text={error.message} />
      <Button onClick={() => location.reload()}>Reload</Button>
    </LonePage>
  )
}
