/** The items that an agent listed under a "Not done" heading. They are shown, and fail nothing. */
export function notDoneItems(response: string): string[] {
  const lines = response.split(/\r?\n/)
  const heading = lines.findLastIndex((line) => /^#{1,6} +not done:?$/i.test(line.trim()))
  if (heading < 0) return []
  const rest = lines.slice(heading + 1)
  const end = rest.findIndex((line) => /^#{1,6} /.test(line))
  return (end < 0 ? rest : rest.slice(0, end))
    .map((line) => line.trim().replace(/^(?:[-*+]|\d+[.)]) +/, ''))
    .filter((item) => item !== '' && !/^(?:none|nothing|n\/a)\.?$/i.test(item))
}
