import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import type { LoginInfo } from '@paceline/engine/protocol'
import { onTestFinished } from 'vitest'
import type { LaunchRequest, ProviderContext } from '../provider'

/** A folder that lasts as long as the test. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'paceline-provider-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** A context whose PATH holds only these shell scripts, so that no real CLI can be found. */
export function contextWith(scripts: Record<string, string>, env: NodeJS.ProcessEnv = {}): ProviderContext {
  const folder = scratchFolder()
  for (const [name, script] of Object.entries(scripts)) {
    writeFileSync(path.join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  }
  return { env: { PATH: folder, HOME: folder, ...env }, stateDir: folder, settings: undefined }
}

export function loginOf(name: string, billing: LoginInfo['billing'] = 'subscription'): LoginInfo {
  return { name, billing, accountHash: null, plan: null, hasMeter: true, models: null }
}

export function launchRequest(overrides: Partial<LaunchRequest> & Pick<LaunchRequest, 'login'>): LaunchRequest {
  const deliverable = { type: 'files' as const, paths: [] }
  return {
    ...{ runId: 'run', stepId: 'task', workspace: '/project', permissions: 'standard', attachments: [] },
    ...{ lane: 'build', deliverable, files: [], model: null, reasoning: null, resumeSessionId: null },
    ...overrides,
  }
}
