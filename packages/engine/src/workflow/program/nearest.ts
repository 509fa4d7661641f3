import { distance } from 'fastest-levenshtein'

const LONGEST_WORD = 120

/** The known word that was most likely meant, or null if none is close. */
export function nearest(word: string, known: Iterable<string>): string | null {
  if (word.length > LONGEST_WORD) return null
  const typed = word.toLowerCase()
  let best: string | null = null
  let fewestEdits = Math.max(2, Math.floor(typed.length / 2)) + 1
  for (const candidate of known) {
    const lowered = candidate.toLowerCase()
    const sharesStem =
      Math.min(typed.length, lowered.length) >= 3 && (lowered.startsWith(typed) || typed.startsWith(lowered))
    const edits = Math.min(distance(typed, lowered), sharesStem ? 2 : Infinity)
    if (edits < fewestEdits && edits < Math.max(typed.length, lowered.length)) [best, fewestEdits] = [candidate, edits]
  }
  return best
}
