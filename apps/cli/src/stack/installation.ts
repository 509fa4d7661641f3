import { fileURLToPath } from 'node:url'
import manifest from '../../../../package.json' with { type: 'json' }

export const version: string = manifest.version

/** This code runs bundled, from a file directly in dist/. */
const installed = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url))

export const installedPaths = {
  cli: installed('bin/paceline.js'),
  web: installed('dist/web/apps/web/server.js'),
  worker: installed('dist/worker.mjs'),
  migrations: installed('prisma/migrations'),
}
