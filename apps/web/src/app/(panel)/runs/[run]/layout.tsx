import type { Metadata } from 'next'
import type { ReactNode } from 'react'

export async function generateMetadata({ params }: { params: Promise<{ run: string }> }): Promise<Metadata> {
  return { title: `Run ${(await params).run}` }
}

export default function RunLayout({ children }: { children: ReactNode }): ReactNode {
  return children
}
