export type ParsedJson = { type: 'value'; value: unknown } | { type: 'invalid'; cause: string }

export function parseJsonText(text: string): ParsedJson {
  try {
    // `trim` takes a byte order mark too.
    return { type: 'value', value: JSON.parse(text.trim()) }
  } catch (error) {
    return { type: 'invalid', cause: (error as Error).message }
  }
}

/** The contents of Markdown's fenced blocks. One that is never closed runs to the end. */
export function fencedBlocks(markdown: string): string[] {
  const blocks: string[][] = []
  let fence: string | null = null
  for (const line of markdown.split(/\r?\n/)) {
    const [, marks, info = ''] = /^(`{3,}|~{3,})(.*)/.exec(line.trim()) ?? []
    if (fence === null) {
      if (!marks || info.includes('`')) continue
      fence = marks
      blocks.push([])
    } else if (marks?.startsWith(fence) && !info) fence = null
    else blocks.at(-1)?.push(line)
  }
  return blocks.map((lines) => lines.join('\n'))
}
