import { installAndBuild } from './setup.mjs'

await installAndBuild()
