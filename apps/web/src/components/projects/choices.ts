import type { Permissions, UsageLimitPolicy } from '@paceline/engine/rules'

interface Words {
  label: string
  hint: string
}

export const PERMISSIONS: Record<Permissions, Words> = {
  restricted: { label: 'Restricted', hint: 'Edits in the project, with no network and few or sandboxed commands.' },
  standard: { label: 'Standard', hint: 'Edits in the project, commands and the network: enough to install and test.' },
  full: { label: 'Full', hint: 'No permission checks and no sandbox. An agent can do whatever you can.' },
}

export const USAGE_LIMIT_POLICIES: Record<UsageLimitPolicy, Words> = {
  move: { label: 'Move to another pool', hint: 'With a handover. If no pool can take it, it waits for the reset.' },
  wait: { label: 'Wait for the reset', hint: 'It then carries on where it stopped, on the same pool.' },
  ask: { label: 'Ask me', hint: 'The step stops until you decide.' },
}

export function settingsPath(project: string): string {
  return `/settings?${new URLSearchParams({ project })}`
}
