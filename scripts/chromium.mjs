import { existsSync } from 'node:fs'
import which from 'which'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']
const MAC_APPS = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`)

/**
 * The browser for tests: CHROMIUM_PATH, else one that is installed.
 * @returns {string | undefined}
 */
export function findChromium() {
  const onPath = NAMES.map((name) => which.sync(name, { nothrow: true }))
  return process.env.CHROMIUM_PATH || onPath.find(Boolean) || MAC_APPS.find((path) => existsSync(path))
}
