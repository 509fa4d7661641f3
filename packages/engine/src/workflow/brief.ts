import { lastCharacters } from '../text/wording'
import type { AttemptFacts } from './facts'
import { laneWrites, type StepSpec } from './step'

const QUOTED_CHARACTERS = 4000
const LISTED_FILES = 50

export interface BriefInput {
  goal: string
  workspace: string
  spec: StepSpec
  prompt: string
  attachmentPaths: string[]
  /** The step's last attempt, if this is a retry or a rerun. */
  previous: { why: string; facts: AttemptFacts | null } | null
}

const bullets = (items: string[]): string => items.map((item) => `- ${item}`).join('\n')

/** Quoted, so that what a command or another agent wrote cannot pass for a part of the brief. */
const quoted = (text: string): string => lastCharacters(text, QUOTED_CHARACTERS).replace(/^/gm, '> ')

function writeScope({ lane, files }: StepSpec): string {
  if (!laneWrites(lane)) return 'none. Read and run what you need, but change no file.'
  return files.length > 0 ? `only ${files.join(', ')}` : 'any file in the workspace.'
}

function deliverable({ deliverable: { type, paths } }: StepSpec): string {
  if (type === 'files') return 'changed files. Leave your edits in the workspace; you need not commit them.'
  if (type === 'report') return 'a report, as your final response.'
  if (type === 'outward') return 'the action itself. Say in your final response what you did.'
  return `these paths: ${paths.join(', ')}`
}

function handover({ why, facts }: NonNullable<BriefInput['previous']>): string[] {
  const files = facts?.changes?.files ?? []
  const failedCheck = facts?.checks.find(({ result }) => result !== 'passed')
  return [
    `## Handover\nAn earlier attempt at this task did not pass:\n${quoted(why)}`,
    files.length > 0 && `Its edits are still in the workspace:\n${bullets(files.slice(0, LISTED_FILES))}`,
    !!failedCheck?.outputTail.trim() && `The check's output ended:\n${quoted(failedCheck.outputTail)}`,
    !!facts?.response.trim() && `Its last words:\n${quoted(facts.response)}`,
  ].filter((part) => part !== false)
}

/** What an agent is told. The person's prompt comes last, exactly as it was written. */
export function composeBrief({ goal, workspace, spec, prompt, attachmentPaths, previous }: BriefInput): string {
  const terms = [
    `Goal: ${goal}`,
    `Workspace: ${workspace}`,
    `Write scope: ${writeScope(spec)}`,
    `Deliverable: ${deliverable(spec)}`,
  ]
  const checks = spec.evidence.map(({ cmd }) => cmd)
  return [
    'You are working unattended, so nobody can answer you or grant you more access. List anything that you leave undone under `## Not done`.',
    bullets(terms),
    ...(checks.length > 0
      ? [`## Checks\nThese run in the workspace after you finish, and each must exit 0:\n${bullets(checks)}`]
      : []),
    ...(attachmentPaths.length > 0 ? [`## Attached files\n${bullets(attachmentPaths)}`] : []),
    ...(previous ? handover(previous) : []),
    `## Task\n${prompt}`,
  ].join('\n\n')
}
