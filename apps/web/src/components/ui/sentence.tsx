import type { ReactNode } from 'react'
import stripAnsi from 'strip-ansi'

/** A sentence of the engine's, with what it puts in backticks shown as code. It may quote a log. */
export function Sentence({ text }: { text: string }): ReactNode {
  return stripAnsi(text)
    .split(/`([^`]+)`/)
    .map((part, index) =>
      index % 2 === 0 ? (
        part
      ) : (
        <code key={index} className="inline-code">
          {part}
        </code>
      ),
    )
}
