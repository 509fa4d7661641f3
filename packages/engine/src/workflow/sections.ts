/** The lines under a response's last heading of that name, and whether another heading follows them. */
function sectionOf(response: string, heading: RegExp): { lines: string[]; isLast: boolean } | null {
  const lines = response.split(/\r?\n/)
  const start = lines.findLastIndex((line) => heading.test(line.trim()))
  if (start < 0) return null
  const rest = lines.slice(start + 1)
  const end = rest.findIndex((line) => /^#{1,2} /.test(line))
  return { lines: end < 0 ? rest : rest.slice(0, end), isLast: end < 0 }
}

const isNothing = (text: string): boolean => /^(?:none|nothing|n\/a)?\.?$/i.test(text)

/** The items that an agent listed under a "Not done" heading. They are shown, and fail nothing. */
export function notDoneItems(response: string): string[] {
  const lines = sectionOf(response, /^#{1,6} +not done:?$/i)?.lines ?? []
  const answerStart = lines.findIndex((line) => line.startsWith('```'))
  return (answerStart < 0 ? lines : lines.slice(0, answerStart))
    .map((line) => line.trim().replace(/^(?:[-*+]|\d+[.)]) +/, ''))
    .filter((item) => !isNothing(item))
}

/** The question that an agent stopped with. A report that only restates a question and goes on to answer it has none. */
export function questionIn(response: string): string | null {
  const section = sectionOf(response, /^## +question:?$/i)
  const text = section?.isLast ? section.lines.join('\n').trim() : ''
  return isNothing(text) ? null : text
}
