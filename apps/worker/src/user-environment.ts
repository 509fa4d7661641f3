/** Set by an agent CLI for its children. A CLI that sees them may refuse to start, or act as part of that agent. */
const PARENT_AGENT_MARKERS = new Set([
  'AI_AGENT',
  'CLAUDECODE',
  'CLAUDE_CODE_CHILD_SESSION',
  'CLAUDE_CODE_ENTRYPOINT',
  'CLAUDE_CODE_EXECPATH',
  'CLAUDE_CODE_SESSION_ID',
  'CLAUDE_CODE_SSE_PORT',
  'CLAUDE_PID',
  'CODEX_CI',
  'CODEX_SANDBOX',
  'CODEX_SANDBOX_NETWORK_DISABLED',
  'CODEX_THREAD_ID',
  'GEMINI_CLI',
  'OPENCODE',
])

/** Paceline's own, and those by which `npm start` describes Paceline's package rather than the user's project. */
const OWN_VARIABLES = /^(PACELINE_|npm_package_|npm_lifecycle_|npm_config_local_prefix$)/

/** The environment that agents, meters and checks start from. */
export function userEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const inherited = Object.entries(env).filter(([name]) => !OWN_VARIABLES.test(name) && !PARENT_AGENT_MARKERS.has(name))
  return Object.fromEntries(inherited) as NodeJS.ProcessEnv
}
