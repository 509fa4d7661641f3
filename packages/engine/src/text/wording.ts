export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

/** One line of at most `length` characters, cut between characters and never inside one. */
export function oneLine(text: string, length: number): string {
  const characters = Array.from(
    text
      .trimStart()
      .slice(0, length * 8)
      .toWellFormed()
      .replace(/\s+/g, ' ')
      .trim(),
  )
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('')
}

export function lastCharacters(text: string, length: number): string {
  return Array.from(
    text
      .trim()
      .slice(-length * 2)
      .toWellFormed(),
  )
    .slice(-length)
    .join('')
}

export function asSentence(text: string): string {
  return /[.!?…]$/.test(text) ? text : `${text}.`
}

export function utf8Length(text: string): number {
  return new TextEncoder().encode(text).length
}
