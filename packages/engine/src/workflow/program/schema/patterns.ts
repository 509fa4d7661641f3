import { RE2JS } from 're2js'

const LONGEST_PATTERN = 1000
/** Matching takes at most this many steps for each character. */
const MOST_INSTRUCTIONS = 2500
const TOO_SLOW = 'would be too slow to match. Use smaller repeat counts, or "maxLength".'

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
  if (writtenOutLength(pattern) > MOST_INSTRUCTIONS) return { instructions: 0, matcher: null, problem: TOO_SLOW }
  try {
    const matcher = RE2JS.compile(RE2JS.translateRegExp(pattern))
    const instructions = matcher.programSize()
    return instructions > MOST_INSTRUCTIONS
      ? { instructions, matcher: null, problem: TOO_SLOW }
      : { instructions, matcher }
  } catch {
    const problem =
      'is not a regular expression that can be matched in linear time. Check its syntax, and leave out lookaround, backreferences and repeat counts over 1000.'
    return { instructions: 0, matcher: null, problem }
  }
}

/** Roughly how long a pattern is with its repeats written out. Compiling a huge one to find out takes a second. */
function writtenOutLength(pattern: string): number {
  const groupStarts: number[] = []
  let [length, lastItemLength] = [0, 0]
  for (const [token, count] of pattern.matchAll(
    /\\[pPux]\{\w*\}|\\.|\[(?:\\.|[^\]\\])*\]|\{(?:\d+,)?(\d+),?\}|\(\?:|./gs,
  )) {
    if (token.startsWith('(')) groupStarts.push(length)
    else if (token === ')') lastItemLength = length - (groupStarts.pop() ?? 0)
    else if (count) length += lastItemLength * Math.max(0, Number(count) - 1)
    else [length, lastItemLength] = [length + 1, 1]
  }
  return length
}
