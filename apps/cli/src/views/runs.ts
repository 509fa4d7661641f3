import { counted, formatDuration, oneLine } from '@paceline/engine/rules'
import type { Answer, Api } from '../api'
import { color, indent, lines, sections } from '../terminal/output'
import { facts, table } from '../terminal/table'
import { localTime } from '../terminal/time'
import { poolLabel, state } from './state'

export type Run = Answer<Api['runs']['get']>
type Result = Answer<Api['runs']['result']>
type Step = Run['steps'][number]

const LISTED_FILES = 8

export function runLink(browserUrl: string, shortId: string): string {
  return `${browserUrl}/runs/${shortId}`
}

export function describeRunList({ runs, nextCursor }: Answer<Api['runs']['list']>): string {
  if (runs.length === 0) return 'No runs found. To start one: paceline run --lane build "what to do"'
  return sections(
    table(runs, {
      RUN: ({ shortId }) => shortId,
      STATUS: ({ status }) => state(status),
      VERDICT: ({ proof, failureKind }) => proof ?? failureKind ?? '',
      POOL: ({ pool, simulated }) => poolLabel(pool ?? '', simulated),
      PROJECT: ({ project }) => oneLine(project, 24),
      STARTED: ({ createdAt }) => localTime(createdAt),
      TASK: ({ goal }) => oneLine(goal, 50),
    }),
    nextCursor && color.dim(`For older runs, add: --cursor ${nextCursor}`),
  )
}

function describeCheck({ cmd, result, exitCode, durationMs, outputTail }: Result['checks'][number]): string {
  const details = `${exitCode ? `exit code ${exitCode}, ` : ''}${formatDuration(durationMs)}`
  return lines(
    `Check ${state(result)}: ${oneLine(cmd, 200)} (${details})`,
    result !== 'passed' && indent(outputTail, '    '),
  )
}

function describeChanges(changes: Result['changes']): string | null {
  if (!changes || (changes.fileCount === 0 && !changes.committed)) return null
  const files = changes.files.slice(0, LISTED_FILES).map((file) => oneLine(file, 80))
  const more = changes.fileCount - files.length
  return [...files, more > 0 && `and ${more} more`, changes.committed && 'with a commit'].filter(Boolean).join(', ')
}

export function describeDecisions(decisions: Run['decisions'], browserUrl: string): string | null {
  if (decisions.length === 0) return null
  const items = decisions.map(({ run, summary }) => indent(`${run ? `Run ${run.shortId}: ` : ''}${summary}`))
  return lines(color.yellow('Needs you'), ...items, `Answer at ${browserUrl} (\`paceline open\` signs you in).`)
}

export function describeResult(result: Result, browserUrl: string, { summary = false } = {}): string {
  const { status, failureKind, proof, retryAfter, pick, attemptCount, shortId, why } = result
  const verdict = [state(status), failureKind].filter(Boolean).join(': ')
  return sections(
    !summary && result.output?.trimEnd(),
    !summary && lines(...result.checks.map(describeCheck)),
    lines(
      `${color.bold(verdict)}. ${why}`,
      facts({
        Proof: proof,
        Changed: describeChanges(result.changes),
        'Not done': result.notDone.length > 0 && `${counted(result.notDone.length, 'item')}, by the agent's account`,
        Pool: pick && `${poolLabel(pick.pool, pick.simulated)}${pick.model ? `, model ${pick.model}` : ''}`,
        Attempts: attemptCount > 1 && String(attemptCount),
        'Quota returns': failureKind === 'quota' && (retryAfter ? localTime(retryAfter) : 'the provider did not say'),
        'Waits until': status === 'waiting' && retryAfter && localTime(retryAfter),
        Run: runLink(browserUrl, shortId),
      }),
    ),
  )
}

function describeAttempt(attempt: Step['attempts'][number]): string {
  const { number, pool, simulated, outcome, status, activeMs, routeWhy, why, checks, warnings } = attempt
  const where = pool ? ` on ${poolLabel(pool, simulated)}` : ''
  return lines(
    `Attempt ${number}${where}: ${state(outcome ?? status)}, ${formatDuration(activeMs)}`,
    indent(lines(`Why this pool: ${routeWhy}`, why, ...warnings, ...checks.map(describeCheck))),
  )
}

function describeStep({ id, status, lane, effort, proof, why, until, attempts }: Step): string {
  return lines(
    `Step ${color.bold(id)} (${lane}, ${effort} effort): ${state(status)}${proof ? `, ${proof}` : ''}`,
    indent(
      lines(
        ...attempts.map(describeAttempt),
        why !== attempts.at(-1)?.why && why,
        until && `${status === 'failed' ? 'Quota returns' : 'Waits until'} ${localTime(until)}`,
      ),
    ),
  )
}

export function describeRun(run: Run, browserUrl: string): string {
  return sections(
    color.bold(run.goal),
    facts({
      Status: state(run.status),
      Project: `${run.project}${run.workspace ? ` (${run.workspace})` : ''}`,
      Started: localTime(run.createdAt),
      Ended: run.endedAt && localTime(run.endedAt),
      Attached: run.attachments.map(({ name }) => name).join(', '),
      Run: runLink(browserUrl, run.shortId),
    }),
    ...run.steps.map(describeStep),
    describeDecisions(run.decisions, browserUrl),
  )
}
