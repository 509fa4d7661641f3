import { sep } from 'node:path'
import { type Permissions, permissionsSchema } from '@paceline/engine/rules'
import type { Command } from 'commander'
import { type Api, connect } from '../api'
import { CliError } from '../cli-error'
import { realFolder } from '../input/files'
import { oneOf } from '../input/values'
import { type JsonFlag, report } from '../terminal/output'
import { table } from '../terminal/table'
import { defineCommand, defineGroup } from './define'

async function add(folder: string | undefined, flags: JsonFlag): Promise<void> {
  const path = realFolder(folder ?? '.')
  const api = await connect()
  report(
    flags,
    await api.projects.add.mutate({ path }),
    ({ name, permissions }) => `The folder is in the project ${name}, with ${permissions} permissions.`,
  )
}

async function list(flags: JsonFlag): Promise<void> {
  const api = await connect()
  report(flags, await api.projects.list.query(), ({ projects }) =>
    projects.length === 0
      ? 'There is no project yet. Add one: paceline project add FOLDER'
      : table(projects, {
          PROJECT: ({ name }) => name,
          PERMISSIONS: ({ permissions }) => permissions,
          FOLDER: ({ checkouts }) => checkouts.map(({ path, isGit }) => (isGit ? path : `${path} (no git)`)).join('\n'),
          REMOTE: ({ remoteUrl }) => remoteUrl ?? '',
        }),
  )
}

/** The innermost, where projects are nested. */
async function projectOfCurrentFolder(api: Api): Promise<string> {
  const folder = realFolder('.')
  const { projects } = await api.projects.list.query()
  const [innermost] = projects
    .flatMap(({ name, checkouts }) => checkouts.map(({ path }) => ({ name, path })))
    .filter(({ path }) => `${folder}${sep}`.startsWith(`${path}${sep}`))
    .sort((a, b) => b.path.length - a.path.length)
  if (innermost) return innermost.name
  throw new CliError(
    `${folder} is in no project. Name one from \`paceline project list\`, or run \`paceline project add\`.`,
    2,
  )
}

async function set(
  project: string | undefined,
  { json, ...changes }: JsonFlag & { permissions?: Permissions; name?: string },
): Promise<void> {
  if (Object.keys(changes).length === 0) throw new CliError('Say what to set: --permissions or --name.', 2)
  const api = await connect()
  report(
    { json },
    await api.projects.update.mutate({ project: project ?? (await projectOfCurrentFolder(api)), ...changes }),
    ({ name, permissions }) => `The project ${name} has ${permissions} permissions.`,
  )
}

async function remove(project: string, flags: JsonFlag): Promise<void> {
  const api = await connect()
  report(
    flags,
    await api.projects.remove.mutate({ project }),
    ({ name }) => `Removed ${name}. Its folder and runs stay.`,
  )
}

export function addProjectCommands(program: Command): void {
  const project = defineGroup(program, 'project', {
    summary: 'manage the folders that agents may work in',
    example: 'project add ~/code/app',
  })
  defineCommand(project, 'add [folder]', {
    summary: 'add a folder as a project (default: the current folder)',
    changes: 'lets agents work in the folder, with standard permissions. Nothing is written to it.',
    example: 'project add ~/code/app',
  }).action(add)
  defineCommand(project, 'list', { summary: 'list the projects', example: 'project list', isDefault: true }).action(
    list,
  )
  defineCommand(project, 'set [name]', {
    summary: "change a project (default: the current folder's)",
    changes: 'its name, or what its agents may do from their next attempt on.',
    example: 'project set --permissions restricted',
  })
    .option('--permissions <level>', 'restricted, standard or full', oneOf(permissionsSchema.options))
    .option('--name <name>', 'a new name')
    .action(set)
  defineCommand(project, 'remove <name>', {
    summary: 'remove a project',
    changes: 'agents may no longer work in its folder. The folder and its runs stay.',
    example: 'project remove app',
  }).action(remove)
}
