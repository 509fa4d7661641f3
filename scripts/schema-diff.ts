import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { PrismaPg } from '@prisma/adapter-pg'
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils'
import * as glue from '@prisma/schema-engine-wasm/schema_engine_bg'
import pg from 'pg'

const { CHAR, TEXT } = pg.types.builtins
const [NAME, CHAR_ARRAY, NAME_ARRAY, TEXT_ARRAY] = [19, 1002, 1003, 1009]
const READ_AS: Record<number, number> = {
  [CHAR]: TEXT,
  [NAME]: TEXT,
  [CHAR_ARRAY]: TEXT_ARRAY,
  [NAME_ARRAY]: TEXT_ARRAY,
}

/** Prisma's native schema engine is a download that may fail. Its WebAssembly build is an ordinary package. */
async function loadSchemaEngine(): Promise<void> {
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: console.error } })
  const packageDir = dirname(createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm'))
  const bytes = readFileSync(join(packageDir, 'schema_engine_bg.wasm'))
  const { instance } = await WebAssembly.instantiate(bytes, { './schema_engine_bg.js': glue })
  const { __wbg_set_wasm: attach } = glue as unknown as { __wbg_set_wasm(exports: WebAssembly.Exports): void }
  attach(instance.exports)
  const start = instance.exports.__wbindgen_start as () => void
  start()
}

/** The adapter cannot read the catalogue's own column types, and Postgres 18's NOT NULL constraints make the engine panic. */
function catalogueReader(databaseUrl: string): pg.Pool {
  const pool = new pg.Pool({ connectionString: databaseUrl })
  const query = pool.query.bind(pool)
  return Object.assign(pool, {
    async query(config: pg.QueryArrayConfig, values?: unknown[]) {
      const result = await query(config, values)
      const kindColumn = result.fields.findIndex((field) => field.name === 'constraint_type')
      return {
        ...result,
        fields: result.fields.map((field) => ({ ...field, dataTypeID: READ_AS[field.dataTypeID] ?? field.dataTypeID })),
        rows: result.rows.filter((row) => row[kindColumn] !== 'n'),
      }
    },
  })
}

/** The SQL that would bring the database to the Prisma schema, or null if it is there already. */
export async function sqlToReach(schema: string, databaseUrl: string): Promise<string | null> {
  await loadSchemaEngine()
  const pool = catalogueReader(databaseUrl)
  try {
    const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool))
    const engine = await glue.SchemaEngine.new({ datamodels: [['schema.prisma', schema]] }, () => {}, adapter)
    const files = [{ path: 'schema.prisma', content: schema }]
    const { exitCode, stdout } = await engine.diff({
      from: { tag: 'schemaDatasource', files, configDir: '.' },
      to: { tag: 'schemaDatamodel', files },
      filters: { externalTables: [], externalEnums: [] },
      script: true,
      exitCode: true,
    })
    return exitCode === 0 ? null : `${stdout?.trim()}\n`
  } finally {
    await pool.end()
  }
}
