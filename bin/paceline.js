#!/usr/bin/env node
import { existsSync } from 'node:fs'

const cli = new URL('../dist/cli.mjs', import.meta.url)
if (!existsSync(cli)) {
  console.error('Paceline is not built yet. In its folder, run: npm run build')
  process.exit(1)
}
await import(cli.href)
