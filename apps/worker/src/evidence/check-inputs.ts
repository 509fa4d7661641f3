import { posix } from 'node:path'
import type { Evidence } from '@paceline/engine/rules'

export type Scripts = Record<string, string>

/** What these are given is what a check looks at, not what it runs. */
const READERS = /^(test|\[\[?|grep|rg|cat|head|tail|wc|diff|cmp|ls|stat|file|jq|git|echo|printf)$/
const PACKAGE_RUNNERS = /^(npm|pnpm|yarn|bun)$/
const MAKEFILES = ['Makefile', 'makefile', 'GNUmakefile']

/** A guess at the files and package.json scripts that a check runs, from the words of its shell line. */
export function checkInputs(check: Evidence, scripts: Scripts): { files: Set<string>; scripts: Set<string> } {
  const found = { files: new Set<string>(), scripts: new Set<string>() }
  const addFile = (path: string): unknown => found.files.add(posix.normalize(path))
  const lines = check.type === 'command' ? [check.cmd] : []
  if (check.type === 'schema') addFile(check.schema)
  // The list grows as scripts are found.
  for (const line of lines) {
    for (const command of line.split(/[;&|\n()`]+/)) {
      const words: string[] = command.replace(/[<>]+\s*\S+/g, '').match(/[^\s"'=!]+/g) ?? []
      if (READERS.test(words[0] ?? '')) continue
      for (const word of words) addFile(word)
      if (words.includes('make')) for (const name of MAKEFILES) addFile(name)
      const runner = words.findIndex((word) => PACKAGE_RUNNERS.test(word))
      const target = words.slice(runner + 1).find((word) => !/^(-|run$|run-script$)/.test(word))
      if (runner === -1 || !target) continue
      const script = target === 't' ? 'test' : target
      for (const name of [`pre${script}`, script, `post${script}`]) {
        if (found.scripts.has(name)) continue
        found.scripts.add(name)
        if (Object.hasOwn(scripts, name)) lines.push(scripts[name] ?? '')
      }
    }
  }
  return found
}
