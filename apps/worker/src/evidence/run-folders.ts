import { mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { PRIVATE_FOLDER } from '../home/records'

/** A folder for each run, in which its checks can leave things for each other. */
export class RunFolders {
  constructor(private readonly dir: string) {
    mkdirSync(dir, PRIVATE_FOLDER)
  }

  use(runId: string): string {
    const folder = join(this.dir, runId)
    mkdirSync(folder, PRIVATE_FOLDER)
    utimesSync(folder, new Date(), new Date())
    return folder
  }

  deleteUnusedFor(ageMs: number): void {
    for (const folder of readdirSync(this.dir).map((name) => join(this.dir, name))) {
      if (Date.now() - statSync(folder).mtimeMs > ageMs) rmSync(folder, { recursive: true })
    }
  }
}
