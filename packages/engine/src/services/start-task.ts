import { customAlphabet } from 'nanoid'
import { z } from 'zod'
import { advanceRun } from '../store/advance-run'
import { type Queries, type Tx, transact } from '../store/database'
import type { Engine } from '../store/engine'
import { lock } from '../store/locks'
import { stepColumns } from '../store/step-rows'
import { oneLine } from '../text/wording'
import { newStep, runStatusSchema } from '../workflow/state'
import { TASK_STEP_ID, type Task, taskProblem, taskSchema, taskSpec } from '../workflow/task'
import { folderSchema, referenceSchema } from './fields'
import { routeProblem } from './preview'
import { addCheckout, findProject } from './projects'
import { type Caller, isRefused, type Refused, refuse } from './refusal'
import { listWorkers, rescanWorkers, signInAdvice } from './workers'

const GOAL_CHARACTERS = 160

/** No 0, o, 1, l or i, which people misread. */
const newShortId = customAlphabet('23456789abcdefghjkmnpqrstuvwxyz', 6)

export const startTaskSchema = taskSchema.extend({
  project: referenceSchema.optional(),
  /** A folder on the caller's worker, which becomes a project if it is not one. */
  cwd: folderSchema.optional(),
  /** A second start with the same key gives the first run. */
  idempotencyKey: referenceSchema.optional(),
})
type StartTask = z.infer<typeof startTaskSchema>

export const startedRunSchema = z.object({ runId: z.string(), shortId: z.string(), status: runStatusSchema })
export type StartedRun = z.infer<typeof startedRunSchema>

interface Whereabouts {
  projectId: string
  workerId?: string
  workspace?: string
}

async function locate(engine: Engine, caller: Caller, { project, cwd }: StartTask): Promise<Whereabouts | Refused> {
  if (project && cwd) return refuse('bad-input', 'Give either a project or a folder, not both.')
  if (project) {
    const found = await findProject(engine.db, project)
    return isRefused(found) ? refuse('bad-input', found.message) : { projectId: found.id }
  }
  if (!cwd)
    return refuse(
      'bad-input',
      'Say where to run: give `project`, the name of a project, or `cwd`, a folder on your worker.',
    )
  // A known folder needs no word from its worker, so work can be queued while that is away.
  const checkout =
    (await engine.db.checkout.findFirst({ where: { path: cwd, worker: { ownerId: caller.userId } } })) ??
    (await addCheckout(engine, caller, cwd))
  return isRefused(checkout)
    ? checkout
    : { projectId: checkout.projectId, workerId: checkout.workerId, workspace: checkout.path }
}

/** Looks again before it refuses, since the person may have signed in a moment ago. */
async function missingSignIn(engine: Engine, caller: Caller): Promise<Refused | null> {
  if (!signInAdvice(await listWorkers(engine))) return null
  const workers = await rescanWorkers(engine, caller)
  if (isRefused(workers)) return workers
  const advice = signInAdvice(workers)
  return advice ? refuse('conflict', advice) : null
}

async function runWithKey(
  db: Queries,
  ownerId: string,
  idempotencyKey: string | undefined,
): Promise<StartedRun | null> {
  const run =
    idempotencyKey && (await db.run.findUnique({ where: { ownerId_idempotencyKey: { ownerId, idempotencyKey } } }))
  return run ? { runId: run.id, shortId: run.shortId, status: run.status } : null
}

async function launch(
  tx: Tx,
  ownerId: string,
  task: Task & { idempotencyKey?: string },
  whereabouts: Whereabouts,
): Promise<StartedRun> {
  const { db, now } = tx
  const { prompt, idempotencyKey } = task
  if (idempotencyKey) await lock(tx, `launch:${idempotencyKey}`)
  const first = await runWithKey(db, ownerId, idempotencyKey)
  if (first) return first

  let shortId = newShortId()
  while (await db.run.count({ where: { shortId } })) shortId = newShortId()
  const step = newStep(TASK_STEP_ID, taskSpec(task))
  const attachments = task.attachments.map(({ name, base64 }) => {
    const content = Buffer.from(base64, 'base64')
    return { name, content, size: content.length }
  })
  const [firstLine = ''] = prompt.trimStart().split('\n', 1)
  const { id, kind, status } = await db.run.create({
    data: {
      ...whereabouts,
      shortId,
      ownerId,
      idempotencyKey,
      kind: 'task',
      goal: oneLine(firstLine, GOAL_CHARACTERS),
      status: 'queued',
      createdAt: now,
      nodes: { create: { ...stepColumns(step), id: step.id, kind: 'step', position: 0, spec: step.spec, prompt } },
      attachments: { createMany: { data: attachments } },
    },
  })
  const run = { id, ownerId, eventCount: 0, state: { kind, status, steps: [step] } }
  await advanceRun(tx, run, { type: 'launch-run' })
  return { runId: id, shortId, status: run.state.status }
}

/** A task is a run of one step. */
export async function startTask(engine: Engine, caller: Caller, task: StartTask): Promise<StartedRun | Refused> {
  const first = await runWithKey(engine.db, caller.userId, task.idempotencyKey)
  if (first) return first
  const signedOut = await missingSignIn(engine, caller)
  if (signedOut) return signedOut
  const problem = taskProblem(task) ?? (await routeProblem(engine.db, task.route))
  if (problem) return refuse('bad-input', problem)
  const whereabouts = await locate(engine, caller, task)
  return isRefused(whereabouts)
    ? whereabouts
    : transact(engine.db, (tx) => launch(tx, caller.userId, task, whereabouts))
}
