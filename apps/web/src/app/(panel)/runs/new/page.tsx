import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'New run' }

export { NewRunPage as default } from '@/components/new-run/new-run-page'
