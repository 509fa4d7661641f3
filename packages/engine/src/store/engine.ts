import { defaultSettings, type Settings } from '../settings'
import { type Database, openDatabase } from './database'
import { Wakeups } from './wakeups'

/** One process's connections to the only truth. */
export interface Engine {
  db: Database
  wakeups: Wakeups
  settings: Settings
  close(): Promise<void>
}

export function openEngine({
  databaseUrl,
  settings = defaultSettings,
}: {
  databaseUrl: string
  settings?: Settings
}): Engine {
  const db = openDatabase(databaseUrl)
  const wakeups = new Wakeups(databaseUrl)
  return {
    db,
    wakeups,
    settings,
    async close() {
      await Promise.all([wakeups.close(), db.$disconnect()])
    },
  }
}
