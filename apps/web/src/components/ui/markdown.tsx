import { memo, type ReactNode } from 'react'
import render, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import stripAnsi from 'strip-ansi'

/** Parsing is slow on some texts, so a longer one is shown as it is. */
const LONGEST_PARSED_CHARACTERS = 30_000

/** An agent's headings stay out of the page's outline. */
function Heading({ children }: { children?: ReactNode }): ReactNode {
  return <p className="pt-1 font-semibold">{children}</p>
}

function OutwardLink({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  // A path in the workspace, or an unsafe address, leads nowhere from here.
  if (!href || !/^https?:\/\//i.test(href)) return <span title={href}>{children}</span>
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  )
}

const components: Components = {
  ...Object.fromEntries(['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((tag) => [tag, Heading])),
  a: OutwardLink,
  img: ({ alt, src }) => `[image: ${[alt, src].filter(Boolean).join(', ')}]`,
  input: ({ checked }) => (checked ? '[x]' : '[ ]'),
}

function parsed(text: string): ReactNode {
  try {
    return <div className="markdown">{render({ children: text, components, remarkPlugins: [remarkGfm] })}</div>
  } catch {
    // Thousands of nested quotes overflow the parser's stack.
    return null
  }
}

/** An agent's words. Its HTML stays text, and no image is loaded. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const plain = stripAnsi(text)
  return (plain.length <= LONGEST_PARSED_CHARACTERS && parsed(plain)) || <p className="whitespace-pre-wrap">{plain}</p>
})
