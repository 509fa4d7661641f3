import { type NextRequest, NextResponse } from 'next/server'
import { authenticate } from './auth'
import { addressProblem } from './auth/address-check'
import { MAX_BODY_BYTES } from './auth/body-limit'
import { accessSettings } from './auth/settings'

const OPEN_PATHS = /^\/(healthz|sign-in|api\/auth\/magic-link\/verify|icon\.svg|_next\/static\/.+)$/

const REFUSALS = {
  UNAUTHORIZED: { status: 401, trpcCode: -32001 },
  FORBIDDEN: { status: 403, trpcCode: -32003 },
  PAYLOAD_TOO_LARGE: { status: 413, trpcCode: -32013 },
  SERVICE_UNAVAILABLE: { status: 503, trpcCode: -32603 },
}

/** In the error shape of the interface that was called. */
function refuse(path: string, code: keyof typeof REFUSALS, message: string): Response {
  const { status, trpcCode } = REFUSALS[code]
  if (!path.startsWith('/api/')) return new Response(`${message}\n`, { status })
  const data = { code, httpStatus: status }
  const body = path.startsWith('/api/trpc') ? { error: { message, code: trpcCode, data } } : { message, code, data }
  return Response.json(body, { status })
}

/** Every request passes here, so a new page or route is closed until it is listed as open. */
export async function proxy(request: NextRequest): Promise<Response> {
  const path = request.nextUrl.pathname
  const problem = addressProblem(request.headers, accessSettings())
  if (problem) return refuse(path, 'FORBIDDEN', problem)
  if (Number(request.headers.get('content-length')) > MAX_BODY_BYTES) {
    return refuse(path, 'PAYLOAD_TOO_LARGE', `A request may be at most ${MAX_BODY_BYTES / 2 ** 20} MiB. Send less.`)
  }
  try {
    if (OPEN_PATHS.test(path) || (await authenticate(request.headers))) return NextResponse.next()
  } catch (error) {
    console.error(error)
    return refuse(
      path,
      'SERVICE_UNAVAILABLE',
      'Paceline cannot reach its database. Try again, or run `paceline doctor`.',
    )
  }
  if (!path.startsWith('/api/')) return NextResponse.redirect(new URL('/sign-in', request.url))
  const fix = 'Run `paceline open` for a sign-in link, or send the token in PACELINE_HOME/token as a bearer token.'
  return refuse(path, 'UNAUTHORIZED', `Not signed in. ${fix}`)
}
