/** A failure to show as one message, with no stack trace. Exit code 1 is failed or refused; 2 is bad usage or input. */
export class CliError extends Error {
  constructor(
    message: string,
    readonly exitCode: 1 | 2 = 1,
  ) {
    super(message)
  }
}
