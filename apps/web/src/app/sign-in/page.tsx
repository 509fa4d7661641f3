import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { LonePage } from '@/components/shell/lone-page'
import { Command } from '@/components/ui/code'
import { Notice } from '@/components/ui/notice'
import { Sentence } from '@/components/ui/sentence'

export const metadata: Metadata = { title: 'Sign in' }

export default async function SignIn({
  searchParams,
}: {
  searchParams: Promise<{ error?: string }>
}): Promise<ReactNode> {
  const { error } = await searchParams
  return (
    <LonePage title="Sign in">
      {error !== undefined && (
        <Notice tone="warn">That link has been used or has expired. Each link works once.</Notice>
      )}
      <p>Run this on the machine where Paceline runs, and open the link that it prints.</p>
      <Command text="paceline open" />
      <p className="text-muted">
        <Sentence text="In a clone, that is `node bin/paceline.js open`. This browser then stays signed in for 30 days." />
      </p>
    </LonePage>
  )
}
