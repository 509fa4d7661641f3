// npm runs this before it packs, when it installs from a git URL, and after a plain `npm install`, which needs no build.
import { installAndBuild } from './setup.mjs'

const { npm_command: command, _PACOTE_NO_PREPARE_: gitUrl, npm_config_global: isGlobal } = process.env
if (gitUrl || isGlobal === 'true' || !['install', 'ci'].includes(command ?? '')) await installAndBuild()
