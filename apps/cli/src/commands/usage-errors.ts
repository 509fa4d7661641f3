import { oneLine } from '@paceline/engine/rules'
import type { Command, CommanderError } from 'commander'
import { CliError } from '../cli-error'

const pathOf = (command: Command): string => `${command.parent ? `${pathOf(command.parent)} ` : ''}${command.name()}`
const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1)}`.replace(/(?<![.?])$/, '.')

function describe(command: Command, { code, message }: CommanderError): string {
  // A group hands a word that it does not know to its default command.
  const group = command.name() === 'list' && command.parent?.args[0] !== 'list' ? (command.parent ?? command) : command
  const choices = `Use one of: ${group.commands.map((child) => child.name()).join(', ')}.`
  if (code === 'commander.help') return `\`${pathOf(command)}\` needs a command. ${choices}`
  if (code === 'commander.excessArguments') {
    const extra = oneLine(command.args[command.registeredArguments.length] ?? '', 40)
    return group.commands.length > 0
      ? `Unknown command '${extra}'. ${choices}`
      : `Unexpected argument '${extra}'. Put text that has spaces in quotes, or see \`${pathOf(command)} --help\`.`
  }
  if (code === 'commander.unknownOption' && command.name() === 'run' && /^[^']*'[^'=]*\s/.test(message))
    return 'The text starts with a dash, so it reads as a flag. Give it with --prompt, or put -- before it.'
  if (code === 'commander.unknownOption' && /^[^']*'[^'=]*\s/.test(message))
    return 'The text starts with a dash, so it reads as a flag. Give the flags first, then --, then the text.'
  const cause = oneLine(message.replace(/^error: /, '').replace(/\n\((.*)\)$/, '. $1'), 300)
  return `${sentence(cause)} See \`${pathOf(command)} --help\`.`
}

/** Turns each of commander's complaints into one message that names the fix, with exit code 2. */
export function explainUsageErrors(command: Command): void {
  command.configureOutput({ writeErr: () => {} }).exitOverride((error) => {
    throw error.exitCode === 0 ? error : new CliError(describe(command, error), 2)
  })
  command.commands.forEach(explainUsageErrors)
}
