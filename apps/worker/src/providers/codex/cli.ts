import type { AgentCli } from '../agent-cli'

export const cli: AgentCli = {
  provider: 'codex',
  program: 'codex',
  installCommand: 'npm install -g @openai/codex',
  loginCommand: 'codex login',
  keyVariables: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
}
