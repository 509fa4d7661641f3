import { getEngine } from '../server/engine'
import { getAuth } from './better-auth'

/** Who sent a request, by bearer token or else session cookie. Null for nobody. */
export async function authenticate(headers: Headers): Promise<{ userId: string } | null> {
  const { api } = getAuth()
  const token = headers.get('authorization')?.match(/^bearer +(\S+)$/i)?.[1]
  if (token) {
    const { key } = await api.verifyApiKey({ body: { key: token } })
    // A database that is down looks like a wrong token from here, so let it throw.
    if (!key) await getEngine().db.$queryRaw`SELECT 1`
    return key && { userId: key.referenceId }
  }
  const session = await api.getSession({ headers })
  return session && { userId: session.user.id }
}

/** A link on the public URL that signs one browser in, once. */
export async function createSignInLink(userId: string): Promise<string> {
  const { email } = await getEngine().db.user.findUniqueOrThrow({ where: { id: userId } })
  return new Promise((deliver, reject) => {
    const body = { email, errorCallbackURL: '/sign-in', metadata: { deliver } }
    getAuth().api.signInMagicLink({ body, headers: new Headers() }).catch(reject)
  })
}
