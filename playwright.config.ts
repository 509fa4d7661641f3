import { defineConfig } from '@playwright/test'
import { findChromium } from './scripts/chromium.mjs'

export default defineConfig({
  testDir: 'e2e',
  // Each file starts a whole stack, and a second at once would only slow both on a small machine.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 45_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: [
    { name: 'stack', testMatch: 'stack/*.spec.ts' },
    {
      name: 'browser',
      testMatch: 'browser/*.spec.ts',
      use: { channel: 'chromium', launchOptions: { executablePath: findChromium() }, screenshot: 'only-on-failure' },
    },
  ],
})
