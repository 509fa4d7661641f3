import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { SimulatedHistory } from '@paceline/engine/rules'
import type { Server } from '../stack/find-server'
import { homeAt, writePrivateFile } from '../stack/home'
import { workerSettings } from './pools'

export interface Demo {
  demoHome: string
  server: Server
  recordHistory: (history: SimulatedHistory) => Promise<void>
}

export async function prepareDemo(demoHome: string): Promise<void> {
  const file = join(homeAt(demoHome).workerDir, 'settings.json')
  if (!existsSync(file)) writePrivateFile(file, JSON.stringify(workerSettings(new Date()), null, 2))
}

export async function populateDemo(_demo: Demo): Promise<void> {}
