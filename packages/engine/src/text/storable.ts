import { z } from 'zod'

/** Text from an agent or a command. Postgres can store neither NUL nor half a surrogate pair. */
export const storableText = z.string().overwrite((text) => text.toWellFormed().replaceAll('\0', '\uFFFD'))
