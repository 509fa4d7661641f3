import type { ReactNode } from 'react'
import { Brand } from './brand'

/** A page with no sidebar and no live data. */
export function LonePage({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto max-w-md space-y-5 px-4 pt-[18vh]">
      <Brand />
      <div className="space-y-3 rounded-lg border bg-panel p-5">
        <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
        {children}
      </div>
    </main>
  )
}
