import { join } from 'node:path'
import type { NextConfig } from 'next'
import { MAX_BODY_BYTES } from './src/auth/body-limit'

const repositoryRoot = join(import.meta.dirname, '../..')

const config: NextConfig = {
  output: 'standalone',
  outputFileTracingRoot: repositoryRoot,
  transpilePackages: ['@paceline/engine'],
  images: { unoptimized: true },
  poweredByHeader: false,
  // Compression would hold back live streams.
  compress: false,
  // `npm test` checks types; `npm start` should not wait for that.
  typescript: { ignoreBuildErrors: true },
  // Loading every page at the start would hold up the sign-in link.
  experimental: { proxyClientMaxBodySize: MAX_BODY_BYTES, preloadEntriesOnStart: false },
  headers: async () => [
    {
      source: '/:path*',
      headers: [
        {
          key: 'Content-Security-Policy',
          value: "frame-ancestors 'none'; img-src 'self' data: blob:; object-src 'none'",
        },
        { key: 'Referrer-Policy', value: 'same-origin' },
        { key: 'X-Content-Type-Options', value: 'nosniff' },
      ],
    },
  ],
}

export default config
