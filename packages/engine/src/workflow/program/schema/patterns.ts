import { RE2JS } from 're2js'

const LONGEST_PATTERN = 1000
/** Matching takes at most this many steps for each character. */
const MOST_INSTRUCTIONS = 2500

/** At most how many steps matching takes for each character. An anchored pattern with one repeat has few paths. */
export function stepsPerCharacter(pattern: string, instructions: number): number {
  const isSimple = /^\^[^|*+?{]*([*+?{][^|*+?{]*)?$/.test(pattern)
  return isSimple ? Math.min(pattern.length, instructions) : instructions
}

export type Pattern = { instructions: number } & ({ matcher: RE2JS } | { matcher: null; problem: string })

/** Compiles for RE2, which never backtracks, so no pattern takes exponential time. */
export function compilePattern(pattern: string): Pattern {
  if (pattern.length > LONGEST_PATTERN)
    return {
      instructions: 0,
      matcher: null,
      problem: `is over the limit of ${LONGEST_PATTERN} characters. Shorten it.`,
    }
  // RE2 knows these and JSON Schema does not. Folding the case of a wide range also takes it seconds.
  if (/\(\?[imsU-]+[:)]/.test(pattern.replace(/\\./gs, '_')))
    return { instructions: 0, matcher: null, problem: 'has an inline flag. Spell the choices out, as in [Aa].' }
  try {
    const matcher = RE2JS.compile(RE2JS.translateRegExp(pattern))
    const instructions = matcher.programSize()
    if (instructions <= MOST_INSTRUCTIONS) return { instructions, matcher }
    return {
      instructions,
      matcher: null,
      problem: 'would be too slow to match. Use smaller repeat counts, or "maxLength".',
    }
  } catch {
    const problem =
      'is not a regular expression that can be matched in linear time. Check its syntax, and leave out lookaround, backreferences and repeat counts over 1000.'
    return { instructions: 0, matcher: null, problem }
  }
}
