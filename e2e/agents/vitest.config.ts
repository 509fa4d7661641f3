import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['e2e/agents/*.test.ts'],
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 200 } },
  },
})
