import type { ProgramIssue } from '@paceline/engine/rules'

/** For programs that act on a failure. */
export type FailureDetails =
  { error: 'program-invalid'; issues: ProgramIssue[] } | { error: 'duplicate-goal'; runId: string; shortId: string }

/** A failure to show as one message, with no stack trace. Exit code 1 is failed or refused; 2 is bad usage or input. */
export class CliError extends Error {
  constructor(
    message: string,
    readonly exitCode: 1 | 2 = 1,
    readonly details?: FailureDetails,
  ) {
    super(message)
  }
}
