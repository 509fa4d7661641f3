import type { Git } from './git'

/** `host/path` in lower case, the same for the ssh and https forms. Null for a local path, which names nothing elsewhere. */
export function normaliseRemoteUrl(remote: string): string | null {
  const scpLike = /^(?:[^/]*@)?([^/:]+):(?!\/\/)\/?(.*)$/.exec(remote)
  const url = URL.parse(scpLike ? `ssh://${scpLike[1]}/${scpLike[2]}` : remote)
  if (!url?.hostname) return null
  return `${url.hostname}${url.pathname}`.toLowerCase().replace(/(\.git)?\/*$/, '')
}

export async function readRemoteUrl(git: Git, dir: string): Promise<string | null> {
  const names = (await git(dir, ['remote']))?.toString().split('\n') ?? []
  const name = names.includes('origin') ? 'origin' : names[0]
  const url = name && (await git(dir, ['remote', 'get-url', '--', name]))
  return url ? normaliseRemoteUrl(url.toString()) : null
}
