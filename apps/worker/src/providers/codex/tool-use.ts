import type { Item } from './events'

export type ToolItem = Extract<Item, { id: string }>

export interface ToolUse {
  tool: string
  input: string
  output: string
  refused: boolean
}

/** Codex has no event for a command that its sandbox stopped: the command fails with the system's words for it. */
const SANDBOX_DENIAL = /read-only file system|operation not permitted|\bEROFS\b|\b(connect|listen) EPERM\b/i

export function describeToolUse(item: ToolItem): ToolUse {
  const declined = item.status === 'declined'
  switch (item.type) {
    case 'command_execution': {
      const output = item.aggregated_output ?? ''
      const refused = declined || (item.status === 'failed' && SANDBOX_DENIAL.test(output))
      return { tool: 'shell', input: item.command, output, refused }
    }
    case 'file_change': {
      const input = item.changes.map(({ path }) => path).join('\n')
      const output = item.changes.map(({ path, kind }) => `${kind ?? 'change'} ${path}`).join('\n')
      return { tool: 'apply_patch', input, output, refused: declined }
    }
    case 'mcp_tool_call': {
      const result = item.result?.content.map(({ type, text }) => text ?? `[${type}]`).join('\n')
      return {
        tool: `${item.server}.${item.tool}`,
        input: JSON.stringify(item.arguments ?? {}),
        output: item.error?.message ?? result ?? '',
        refused: /requires approval/.test(item.error?.message ?? ''),
      }
    }
    case 'web_search':
      return { tool: 'web_search', input: item.query, output: '', refused: false }
  }
}

/** A refused edit shows only in Codex's log, and so do some refused commands. */
export function refusalsInLog(stderr: string): string[] {
  const signs = {
    apply_patch: /tools::router: .*patch rejected/,
    shell: /recorded sandbox violation|tools::router: .*(approval policy is never|blocked by policy)/i,
  }
  return Object.entries(signs).flatMap(([tool, sign]) => (sign.test(stderr) ? [tool] : []))
}
