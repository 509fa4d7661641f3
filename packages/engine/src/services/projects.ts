import { basename } from 'node:path'
import { z } from 'zod'
import type { CheckoutInfo } from '../protocol'
import { type Queries, type Tx, transact } from '../store/database'
import type { Engine } from '../store/engine'
import { freeName } from '../store/free-name'
import type { Checkout, Project, Worker } from '../store/generated/client'
import { lock } from '../store/locks'
import { wake } from '../store/wakeups'
import { counted } from '../text/wording'
import { limits } from '../workflow/limits'
import { endedRunStatuses, usageLimitPolicySchema } from '../workflow/state'
import { permissionsSchema } from '../workflow/step'
import { checkCommandSchema } from '../workflow/task'
import { askWorker } from './ask-worker'
import { folderSchema, referenceSchema } from './fields'
import { type Caller, isRefused, type Refused, refuse, unknownName } from './refusal'

export const projectViewSchema = z.object({
  name: z.string(),
  remoteUrl: z.string().nullable(),
  permissions: permissionsSchema,
  defaultChecks: z.array(z.string()),
  /** Null means `ask` for `paceline run`, and otherwise `move`. */
  onUsageLimit: usageLimitPolicySchema.nullable(),
  checkouts: z.array(z.object({ worker: z.string(), path: z.string(), isGit: z.boolean() })),
})
export type ProjectView = z.infer<typeof projectViewSchema>

export const projectReferenceSchema = z.strictObject({ project: referenceSchema })
export const addProjectSchema = z.strictObject({ path: folderSchema })
export const updateProjectSchema = projectReferenceSchema.extend({
  name: referenceSchema
    .max(80)
    .regex(/^[^/\p{Cc}]+$/u, "A project's name is one line, with no slash.")
    .optional(),
  permissions: z.enum(permissionsSchema.options, 'The permissions are restricted, standard or full.').optional(),
  defaultChecks: z
    .array(checkCommandSchema)
    .max(limits.checksPerStep, `A project has at most ${limits.checksPerStep} default checks.`)
    .optional(),
  onUsageLimit: usageLimitPolicySchema.nullable().optional(),
})

/** A removed project keeps its row for the sake of its runs, and has no checkout. */
const isRegistered = { checkouts: { some: {} } }

export async function listProjects({ db }: Pick<Engine, 'db'>, id?: string): Promise<ProjectView[]> {
  const rows = await db.project.findMany({
    where: { id, ...isRegistered },
    orderBy: { createdAt: 'asc' },
    include: { checkouts: { orderBy: { createdAt: 'asc' }, include: { worker: { select: { name: true } } } } },
  })
  return rows.map(({ name, remoteUrl, permissions, defaultChecks, onUsageLimit, checkouts }) => ({
    name,
    remoteUrl,
    permissions: permissionsSchema.parse(permissions),
    defaultChecks,
    onUsageLimit: usageLimitPolicySchema.nullable().parse(onUsageLimit),
    checkouts: checkouts.map(({ worker, path, isGit }) => ({ worker: worker.name, path, isGit })),
  }))
}

async function projectView(engine: Engine, id: string): Promise<ProjectView | Refused> {
  const [view] = await listProjects(engine, id)
  return view ?? refuse('not-found', 'The project has just been removed.')
}

export async function findProject(db: Queries, name: string, { orRemoved = false } = {}): Promise<Project | Refused> {
  const projects = await db.project.findMany({ where: orRemoved ? {} : isRegistered, orderBy: { createdAt: 'asc' } })
  const found = projects.find((project) => project.name.toLowerCase() === name.toLowerCase())
  const unknown = unknownName(
    'project',
    name,
    projects.map((project) => project.name),
  )
  return found ?? refuse('not-found', `${unknown} Add one with \`paceline project add FOLDER\`.`)
}

async function recordCheckout(
  tx: Tx,
  { id: workerId, ownerId }: Worker,
  { path, isGit, remoteUrl }: CheckoutInfo,
): Promise<Checkout> {
  const { db } = tx
  await lock(tx, 'projects')
  const hadThisFolder = [
    { checkouts: { some: { workerId, path } } },
    { checkouts: { none: {} }, runs: { some: { workerId, workspace: path } } },
  ]
  const known =
    (remoteUrl && (await db.project.findUnique({ where: { remoteUrl } }))) ||
    (await db.project.findFirst({ where: { OR: hadThisFolder } }))
  const name = freeName(basename(path) || 'root', '-', await db.project.findMany({ select: { name: true } }))
  const { id: projectId } = known
    ? await db.project.update({ where: { id: known.id }, data: { remoteUrl: remoteUrl ?? undefined } })
    : await db.project.create({ data: { ownerId, name, remoteUrl } })
  await wake(db, 'projects', 'placement')
  return db.checkout.upsert({
    where: { workerId_path: { workerId, path } },
    create: { workerId, path, projectId, isGit },
    update: { projectId, isGit },
  })
}

/** Only the worker can say that the folder exists, and what it is once links are resolved. */
export async function addCheckout(engine: Engine, { userId }: Caller, path: string): Promise<Checkout | Refused> {
  const worker = await engine.db.worker.findFirst({ where: { ownerId: userId }, orderBy: { id: 'asc' } })
  if (!worker) return refuse('unavailable', 'You have no worker. Run `paceline up` on your dev box.')
  const answer = await askWorker(engine, worker, { type: 'add-checkout', path })
  if (isRefused(answer)) return answer
  if (answer.type !== 'checkout-added') throw new Error(`A worker answered add-checkout with ${answer.type}.`)
  return transact(engine.db, (tx) => recordCheckout(tx, worker, answer.checkout))
}

export async function addProject(
  engine: Engine,
  caller: Caller,
  { path }: z.infer<typeof addProjectSchema>,
): Promise<ProjectView | Refused> {
  const checkout = await addCheckout(engine, caller, path)
  return isRefused(checkout) ? checkout : projectView(engine, checkout.projectId)
}

export async function updateProject(
  engine: Engine,
  { project, name, ...settings }: z.infer<typeof updateProjectSchema>,
): Promise<ProjectView | Refused> {
  const result = await transact(engine.db, async (tx) => {
    await lock(tx, 'projects')
    const found = await findProject(tx.db, project)
    if (isRefused(found)) return found
    const others = await tx.db.project.findMany({ where: { id: { not: found.id } }, select: { name: true } })
    if (name && freeName(name, '-', others) !== name)
      return refuse('conflict', `Another project is called "${name}". Choose another name.`)
    await wake(tx.db, 'projects')
    return tx.db.project.update({ where: { id: found.id }, data: { name, ...settings } })
  })
  return isRefused(result) ? result : projectView(engine, result.id)
}

/** Its folder and its runs stay as they are. */
export async function removeProject(
  engine: Engine,
  { project }: z.infer<typeof projectReferenceSchema>,
): Promise<{ name: string } | Refused> {
  const { db } = engine
  const found = await findProject(db, project)
  if (isRefused(found)) return found
  const { id: projectId, name } = found
  const unfinished = await db.run.count({ where: { projectId, status: { notIn: endedRunStatuses } } })
  if (unfinished > 0)
    return refuse('conflict', `${name} has ${counted(unfinished, 'unfinished run')}. Cancel or finish that work first.`)

  for (const { worker, path } of await db.checkout.findMany({ where: { projectId }, include: { worker: true } })) {
    const answer = await askWorker(engine, worker, { type: 'remove-checkout', path })
    if (isRefused(answer)) return answer
    await db.checkout.deleteMany({ where: { workerId: worker.id, path } })
  }
  await db.project.deleteMany({ where: { id: projectId, runs: { none: {} }, checkouts: { none: {} } } })
  await wake(db, 'projects')
  return { name }
}
