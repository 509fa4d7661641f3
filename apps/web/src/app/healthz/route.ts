import { getEngine } from '../../server/engine'

export const dynamic = 'force-dynamic'

export async function GET(): Promise<Response> {
  try {
    await getEngine().db.$queryRaw`SELECT 1`
    return Response.json({ ok: true })
  } catch {
    return Response.json({ ok: false }, { status: 503 })
  }
}
