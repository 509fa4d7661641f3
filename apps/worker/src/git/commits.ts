import type { Git } from './git'

/** The commits that HEAD and every ref point at. None in a plain folder, or before the first commit. */
export async function readTips(git: Git, dir: string): Promise<string[]> {
  const tips = await git(dir, ['show-ref', '--head', '--hash'])
  return tips ? [...new Set(tips.toString().split('\n'))] : []
}

/** The newest commit under HEAD that was not there at `tips`. In a subfolder, only one that touches it counts. */
export async function newCommit(git: Git, dir: string, tips: string[], inSubfolder: boolean): Promise<string | null> {
  const args = ['rev-list', '--max-count=1', '--ignore-missing', 'HEAD', '--stdin', '--', ...(inSubfolder ? ['.'] : [])]
  return (await git(dir, args, tips.map((tip) => `^${tip}\n`).join('')))?.toString() || null
}

export async function isUnderHead(git: Git, dir: string, commit: string): Promise<boolean> {
  return (await git(dir, ['merge-base', '--is-ancestor', commit, 'HEAD'])) !== null
}
