import type { Queries } from './database'
import { Prisma } from './generated/client'

// A round trip costs more than a write, so the writes on every step's way are built here and sent together.
// Table and column names come from the code, and only values from outside it.

type Row<Table extends Prisma.ModelName> = Partial<
  Record<keyof Prisma.TypeMap['model'][Table]['payload']['scalars'], unknown>
>

const quoted = (names: string[]): Prisma.Sql => Prisma.raw(names.map((name) => `"${name}"`).join(', '))
const columnsOf = (row: object): string[] =>
  Object.entries(row).flatMap(([name, value]) => (value === undefined ? [] : name))

function typed(table: Prisma.ModelName, rows: object[]): Prisma.Sql {
  return Prisma.sql`jsonb_populate_recordset(NULL::${quoted([table])}, ${JSON.stringify(rows)}::jsonb)`
}

/** All the rows have the columns of the first. */
export function inserting<Table extends Prisma.ModelName>(table: Table, rows: Row<Table>[]): Prisma.Sql | null {
  const columns = rows[0] && quoted(columnsOf(rows[0]))
  return columns
    ? Prisma.sql`INSERT INTO ${quoted([table])} (${columns}) SELECT ${columns} FROM ${typed(table, rows)}`
    : null
}

/** `where` calls the stored row `kept`, and the one given `next`. A column that is undefined is left as it is. */
export function updating<Table extends Prisma.ModelName>(
  table: Table,
  rows: Row<Table>[],
  where: Prisma.Sql,
): Prisma.Sql | null {
  const names = columnsOf(rows[0] ?? {}).map((name) => `"${name}" = next."${name}"`)
  if (names.length === 0) return null
  return Prisma.sql`UPDATE ${quoted([table])} kept SET ${Prisma.raw(names.join(', '))} FROM ${typed(table, rows)} next WHERE ${where}`
}

/** One statement. No two of the writes may touch the same row. */
export async function writeTogether(db: Queries, ...writes: (Prisma.Sql | null)[]): Promise<void> {
  const parts = writes
    .filter((write) => write !== null)
    .map((write, index) => Prisma.sql`${Prisma.raw(`write${index}`)} AS (${write})`)
  await db.$executeRaw`WITH ${Prisma.join(parts)} SELECT 1`
}
