import { z } from 'zod'
import { callServer, type Server } from './find-server'

export async function requestSignInLink(server: Server): Promise<string> {
  return z.object({ url: z.url({ protocol: /^https?$/ }) }).parse(await callServer(server, '/api/v1/sign-in-links', {}))
    .url
}

/** False where there is no desktop to open it on. */
export async function openOnDesktop(url: string): Promise<boolean> {
  const { CI, SSH_CONNECTION, DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME } = process.env
  const hasDesktop = process.platform === 'darwin' || DISPLAY || WAYLAND_DISPLAY || WSL_DISTRO_NAME
  if (CI || SSH_CONNECTION || !hasDesktop) return false
  try {
    const { default: open } = await import('open')
    const opener = await open(url)
    // A missing opener is reported later, as an event. The link has been printed as well.
    opener.on('error', () => {})
    return opener.pid !== undefined
  } catch {
    return false
  }
}
