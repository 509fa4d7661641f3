import { appendFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type CheckResult, checkResultSchema, type Evidence, limits } from '@paceline/engine/rules'
import { PRIVATE_FILE, RecordFile } from '../home/records'
import { fileSize, readTail } from '../output/tail'
import { type ProcessEnd, ProcessFolder } from '../processes/process-folder'
import { type Supervision, Supervisor } from '../processes/supervisor'
import { type Comparison, disturbedFiles } from './changes'
import type { Workspace } from './workspace'

/** Only a check's last words are reported, so past this its output file is cut back to them. */
const MAX_OUTPUT_FILE_BYTES = 32 * 1024 * 1024
const NAMED_FILES = 10

export interface CheckSetting {
  attemptDir: string
  /** Makes the folder that all of the run's checks share. */
  runDir(): string
  stepId: string
  response: string
  workspace: Workspace
  stepFiles: Comparison['stepFiles']
  env: NodeJS.ProcessEnv
  cancel: AbortSignal
  supervision: Supervision
}

type CommandEvidence = Extract<Evidence, { type: 'command' }>
export type CheckEnd = { type: 'judged'; result: CheckResult } | { type: 'cancelled'; stop: ProcessEnd['stop'] }

export async function checkCommand(check: CommandEvidence, dir: string, setting: CheckSetting): Promise<CheckEnd> {
  const folder = new ProcessFolder(dir)
  const record = new RecordFile(dir, 'result', checkResultSchema)
  const recorded = record.read()
  if (recorded) return { type: 'judged', result: recorded }
  const run = await runCommand(check, folder, setting)
  if (run.type === 'cancelled') return run
  return { type: 'judged', result: record.tryWrite(await judge(check, run, folder, setting), setting.supervision.log) }
}

type CommandRun = { type: 'ran'; end: ProcessEnd } | { type: 'could-not-run'; cause: string }

async function runCommand(
  check: CommandEvidence,
  folder: ProcessFolder,
  setting: CheckSetting,
): Promise<CommandRun | { type: 'cancelled'; stop: ProcessEnd['stop'] }> {
  const { cancel, supervision, workspace } = setting
  const supervisor = new Supervisor(folder, supervision)
  const adopted = await supervisor.adopt()
  if (!adopted) {
    if (cancel.aborted) return { type: 'cancelled', stop: null }
    try {
      // The outer shell joins the two streams, so that the tail reads as it would in a terminal.
      const argv = ['/bin/sh', '-c', 'exec /bin/sh -c "$1" 2>&1', 'sh', check.cmd]
      await supervisor.spawn({ argv, env: checkEnvironment(setting), cwd: workspace.root, stdinPath: '/dev/null' })
    } catch (error) {
      supervision.shutdown.throwIfAborted()
      return { type: 'could-not-run', cause: (error as Error).message }
    }
  }
  const end = await supervisor.untilEnded(cancel, async ({ activeMs }) => {
    if (fileSize(folder.stdoutPath) > MAX_OUTPUT_FILE_BYTES) cutBackToTail(folder.stdoutPath)
    return activeMs >= check.timeoutSec * 1000 ? 'timeout' : null
  })
  if (end.ending === 'cancelled') return { type: 'cancelled', stop: end.stop }
  if (end.ending !== 'vanished') return { type: 'ran', end }
  if (!adopted) return { type: 'could-not-run', cause: 'The check was killed before it gave an exit code.' }
  // It went down with the machine. Unlike an agent, a check is safe to run again.
  rmSync(folder.dir, { recursive: true })
  return runCommand(check, folder, setting)
}

function checkEnvironment({ attemptDir, runDir, stepId, response, env }: CheckSetting): NodeJS.ProcessEnv {
  const responsePath = join(attemptDir, 'response.md')
  writeFileSync(responsePath, response, PRIVATE_FILE)
  const variables = Object.entries({ EVIDENCE: '1', STEP_ID: stepId, STEP_OUTPUT: responsePath, RUN_DIR: runDir() })
  const prefixed = ['PACELINE', 'BULLSWARM'].flatMap((prefix) =>
    variables.map(([name, value]) => [`${prefix}_${name}`, value]),
  )
  return { ...env, ...Object.fromEntries(prefixed) }
}

function cutBackToTail(path: string): void {
  const tail = readTail(path, limits.checkOutputBytes)
  truncateSync(path)
  appendFileSync(path, tail)
}

async function judge(
  check: CommandEvidence,
  run: CommandRun,
  folder: ProcessFolder,
  setting: CheckSetting,
): Promise<CheckResult> {
  const { type, cmd } = check
  if (run.type === 'could-not-run') {
    return { type, cmd, result: 'could-not-run', exitCode: null, durationMs: 0, outputTail: run.cause }
  }
  const { ending, exitCode, activeMs } = run.end
  const tail = (note = ''): string =>
    readTail(folder.stdoutPath, limits.checkOutputBytes - Buffer.byteLength(note)) + note
  const facts = { type, cmd, exitCode, durationMs: activeMs, outputTail: tail() }
  if (ending === 'timeout') return { ...facts, result: 'timed-out' }
  if (exitCode !== 0) return { ...facts, result: 'failed' }
  const disturbed = await disturbedFiles(setting.workspace, setting.stepFiles)
  if (disturbed.length === 0) return { ...facts, result: 'passed' }
  const named = disturbed.slice(0, NAMED_FILES).join(', ').slice(0, 1000)
  const note = `\n[The check changed ${named}${disturbed.length > NAMED_FILES ? ' and more' : ''}]`
  return { ...facts, result: 'changed-files', outputTail: tail(note) }
}
