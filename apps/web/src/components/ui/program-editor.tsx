import { counted, type ProgramIssue } from '@paceline/engine/rules'
import dynamic from 'next/dynamic'
import { type ReactNode, useState } from 'react'
import type { CodeEditorProps } from './code-editor'
import { Loading } from './loaded'
import { Notice } from './notice'
import { Sentence } from './sentence'

/** How long after the last key a program is checked. */
export const TYPING_PAUSE_MS = 300

const CodeEditor = dynamic(async () => (await import('./code-editor')).CodeEditor, { loading: Loading, ssr: false })

export function IssueList({
  issues,
  onGoTo,
}: {
  issues: ProgramIssue[]
  onGoTo?(issue: ProgramIssue): void
}): ReactNode {
  if (issues.length === 0) return null
  return (
    <Notice tone="bad">
      <p className="font-medium">{counted(issues.length, 'problem')}</p>
      <ul aria-label="Problems" className="mt-1 space-y-1 wrap-anywhere">
        {issues.map((issue, index) => (
          <li key={index}>
            {onGoTo && issue.line !== null && (
              <button type="button" className="link mr-1.5 font-medium" onClick={() => onGoTo({ ...issue })}>
                Line {issue.line}
              </button>
            )}
            {issue.path && <code className="mr-1.5 text-xs text-muted">{issue.path}</code>}
            <Sentence text={issue.message} />
          </li>
        ))}
      </ul>
    </Notice>
  )
}

/** Each problem is marked on its line, and listed below with a way to that line. */
export function ProgramEditor({
  issues,
  isCurrent,
  ...props
}: Omit<CodeEditorProps, 'target' | 'issues'> & { issues: ProgramIssue[]; isCurrent: boolean }): ReactNode {
  const [target, setTarget] = useState<ProgramIssue | null>(null)
  return (
    <div className="space-y-2">
      <CodeEditor {...props} issues={isCurrent ? issues : null} target={target} />
      <IssueList issues={issues} onGoTo={setTarget} />
    </div>
  )
}
