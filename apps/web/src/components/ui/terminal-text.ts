import stripAnsi from 'strip-ansi'

/** What a terminal would have left on the screen: no escape codes, and only the last state of a redrawn line. */
export function terminalText(output: string): string {
  return stripAnsi(output)
    .split('\n')
    .map((line) => line.split('\r').findLast((drawn) => drawn !== '') ?? '')
    .join('\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trimEnd()
}
