import { getAuth } from '../../../../../auth/better-auth'

/** The only one of better-auth's routes that is served. */
export function GET(request: Request): Promise<Response> {
  return getAuth().handler(request)
}
