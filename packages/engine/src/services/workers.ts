import { z } from 'zod'
import { installStatusSchema } from '../protocol'
import { databaseNow } from '../store/database'
import type { Engine } from '../store/engine'
import { isReachable } from '../workflow/liveness'
import { askWorker } from './ask-worker'
import { iso, timeSchema } from './fields'
import { type Caller, isRefused, type Refused } from './refusal'

export const workerViewSchema = z.object({
  name: z.string(),
  /** It is reachable, and has said which CLIs it has. */
  ready: z.boolean(),
  heardAt: timeSchema.nullable(),
  slots: z.number(),
  diskNearlyFull: z.boolean(),
  providers: z.array(
    z.object({
      provider: z.string(),
      status: installStatusSchema,
      version: z.string().nullable(),
      problem: z.string().nullable(),
      installCommand: z.string().nullable(),
      loginCommand: z.string().nullable(),
    }),
  ),
})
export type WorkerView = z.infer<typeof workerViewSchema>

export async function listWorkers({ db, settings }: Engine): Promise<WorkerView[]> {
  const now = await databaseNow(db)
  const rows = await db.worker.findMany({
    orderBy: { id: 'asc' },
    include: { installs: { orderBy: { provider: 'asc' } } },
  })
  return rows.map(({ name, heardAt, inventoryAt, slots, diskNearlyFull, installs }) => ({
    name,
    ready: inventoryAt !== null && isReachable(heardAt, now, settings.liveness),
    heardAt: iso(heardAt),
    slots,
    diskNearlyFull,
    providers: installs.map(({ workerId, status, ...install }) => ({
      ...install,
      status: installStatusSchema.parse(status),
    })),
  }))
}

/** Has the caller's workers look for CLIs and logins now. */
export async function rescanWorkers(engine: Engine, { userId }: Caller): Promise<WorkerView[] | Refused> {
  const workers = await engine.db.worker.findMany({ where: { ownerId: userId } })
  const answers = await Promise.all(workers.map((worker) => askWorker(engine, worker, { type: 'take-inventory' })))
  return answers.every(isRefused) && answers[0] ? answers[0] : listWorkers(engine)
}

/** What to do about it if no CLI is signed in anywhere, or else null. */
export function signInAdvice(workers: WorkerView[]): string | null {
  const installs = workers.flatMap(({ providers }) => providers)
  if (installs.some(({ status }) => status === 'signed-in')) return null
  const broken = installs.find(({ problem }) => problem !== null)
  if (broken) return `No agent CLI can be used. ${broken.provider}: ${broken.problem}`
  const logins = installs.flatMap(({ status, loginCommand }) =>
    status === 'signed-out' && loginCommand ? `run \`${loginCommand}\`` : [],
  )
  const installsFirst = installs.flatMap(({ status, installCommand, loginCommand }) =>
    status === 'not-installed' && installCommand ? `run \`${installCommand}\` and \`${loginCommand}\`` : [],
  )
  const fixes = [...new Set(logins.length > 0 ? logins : installsFirst)].join(', or ')
  return `No agent CLI is signed in. To sign in, ${fixes || 'see `paceline doctor`'}. To look around without one, run \`paceline up --demo\`.`
}
