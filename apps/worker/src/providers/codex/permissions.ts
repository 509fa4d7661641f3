import { existsSync } from 'node:fs'
import path from 'node:path'
import { laneWrites } from '@paceline/engine/rules'
import type { LaunchRequest } from '../provider'
import { packageCaches } from './package-caches'

/** Where test runners write inside a project. */
const TEST_OUTPUT_FOLDERS = ['node_modules', 'target', 'coverage', '.gradle', '.pytest_cache']

/** Neither named sandbox fits analyze: `read-only` leaves tests nowhere to write, and `workspace-write` allows edits. */
function analyzeProfile({ workspace, permissions, deliverable }: LaunchRequest, caches: string[]): string[] {
  const testOutput = TEST_OUTPUT_FOLDERS.map((name) => path.join(workspace, name)).filter((folder) =>
    existsSync(folder),
  )
  const access = new Map([
    ...[':tmpdir', '/tmp', ...caches, ...testOutput].map((folder) => [folder, 'write'] as const),
    // The project is named too, in case it lies inside a writable folder.
    ...[':root', workspace].map((folder) => [folder, 'read'] as const),
  ])
  // JSON's strings are TOML's too.
  const filesystem = [...access].map(([folder, right]) => `${JSON.stringify(folder)}="${right}"`).join(',')
  const network = permissions === 'full' || deliverable.type === 'outward'
  const profile = `{filesystem={${filesystem}},network={enabled=${network}}}`
  return ['-c', 'default_permissions="paceline"', '-c', `permissions.paceline=${profile}`]
}

function workspaceWrite(network: boolean): string[] {
  return ['--sandbox', 'workspace-write', '-c', `sandbox_workspace_write.network_access=${network}`]
}

/** Every sandbox can read the whole disk, so attachments need no flag. */
export function permissionArgs(request: LaunchRequest, env: NodeJS.ProcessEnv): string[] {
  const writes = laneWrites(request.lane)
  if (request.permissions === 'restricted') return writes ? workspaceWrite(false) : ['--sandbox', 'read-only']
  if (!writes) return analyzeProfile(request, packageCaches(env))
  if (request.permissions === 'full') return ['--sandbox', 'danger-full-access']
  return [...workspaceWrite(true), ...packageCaches(env).flatMap((folder) => ['--add-dir', folder])]
}
