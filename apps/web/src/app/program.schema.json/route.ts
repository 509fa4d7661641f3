import { programJsonSchema } from '@paceline/engine/rules'

export function GET(): Response {
  return Response.json(programJsonSchema())
}
