import { installAndBuild } from './setup.mjs'

await installAndBuild()
// In this process, so that signals reach the stack directly.
process.argv.splice(2, 0, 'up')
await import('../bin/paceline.js')
