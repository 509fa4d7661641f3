import Table from 'cli-table3'
import { color } from './output'

const BORDERS = `top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right
  left left-mid mid mid-mid right right-mid`.split(/\s+/)

export const UNKNOWN = 'unknown'

/** Aligned columns with no borders, which read well and split well. */
export function grid(rows: string[][]): string {
  const table = new Table({
    chars: { ...Object.fromEntries(BORDERS.map((name) => [name, ''])), middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  })
  table.push(...rows)
  return table
    .toString()
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
}

export function table<Row>(rows: Row[], columns: Record<string, (row: Row) => string | number | null>): string {
  const cells = rows.map((row) => Object.values(columns).map((cell) => String(cell(row) ?? UNKNOWN)))
  return grid([Object.keys(columns).map((title) => color.dim(title)), ...cells])
}

/** Labelled lines. One with no value is left out. */
export function facts(values: Record<string, string | false | null | undefined>): string {
  return grid(Object.entries(values).flatMap(([label, value]) => (value ? [[color.dim(label), value]] : [])))
}
