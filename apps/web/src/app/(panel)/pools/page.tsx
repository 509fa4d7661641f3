import type { Metadata } from 'next'

export const metadata: Metadata = { title: 'Pools' }

export { PoolsPage as default } from '@/components/pools/pools-page'
