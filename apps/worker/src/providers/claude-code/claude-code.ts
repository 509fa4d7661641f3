import { detectCli, environmentFor, requireProgram } from '../agent-cli'
import type { Provider } from '../provider'
import { cli, HEADLESS_ARGS } from './cli'
import { readLogin } from './login'
import { meter } from './meter'
import { ClaudeParser } from './parser'
import { permissionArgs } from './permissions'

/** Its default of 10 takes three minutes to fail, which another pool could have spent working. */
const MAX_RETRIES = '4'

export const claudeCode: Provider = {
  name: cli.provider,
  description: "Anthropic's Claude Code",
  detect: (context) => detectCli(cli, context, () => readLogin(context)),
  launch: ({ env }, request) => ({
    argv: [requireProgram(cli, env), ...HEADLESS_ARGS, ...permissionArgs(request, process.getuid?.() === 0)],
    env: { CLAUDE_CODE_MAX_RETRIES: MAX_RETRIES, ...environmentFor(cli, request.login.billing, env) },
  }),
  createParser: () => new ClaudeParser(),
  meter,
}
