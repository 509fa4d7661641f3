import { Command, CommanderError } from 'commander'
import { CliError } from './cli-error'
import { addStackCommands } from './stack/commands'
import { version } from './stack/installation'
import { note } from './terminal/output'

const program = new Command('paceline').version(version).exitOverride()
addStackCommands(program)

await program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2
  else if (error instanceof CliError) {
    note(error.message)
    process.exitCode = error.exitCode
  } else throw error
})
