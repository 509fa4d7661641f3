import { defaultKeymap, history, historyKeymap } from '@codemirror/commands'
import { yaml } from '@codemirror/lang-yaml'
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint'
import { Annotation, type Text } from '@codemirror/state'
import { EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import type { ProgramIssue } from '@paceline/engine/rules'
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react'

export interface CodeEditorProps {
  label: string
  hint: string
  text: string
  onChange(text: string): void
  /** Null while those of the present text are not known. The marks then move with the text. */
  issues: ProgramIssue[] | null
  /** The cursor goes here whenever this is a new object. */
  target: ProgramIssue | null
}

const fromParent = Annotation.define<true>()

const colours = HighlightStyle.define([
  { tag: [tags.comment, tags.punctuation], color: 'var(--muted)' },
  { tag: tags.propertyName, fontWeight: '600' },
])

const theme = EditorView.theme({
  '&': { maxHeight: 'min(32rem, 60vh)', borderRadius: 'inherit' },
  '&.cm-focused': { outline: '2px solid var(--busy)', outlineOffset: '1px' },
  '.cm-scroller': { fontFamily: 'inherit', lineHeight: '1.65', borderRadius: 'inherit' },
  '.cm-content, .cm-gutter': { minHeight: '12rem' },
  '.cm-content': { caretColor: 'var(--ink)', padding: '8px 0' },
  // On a phone, wrapped lines would hide the indentation.
  '@media (width < 48rem)': { '.cm-content.cm-lineWrapping': { whiteSpace: 'pre', flexShrink: 0 } },
  '.cm-gutters': { background: 'var(--page)', color: 'var(--muted)', borderColor: 'var(--line)' },
  '.cm-placeholder': { color: 'var(--muted)' },
  '.cm-tooltip': { background: 'var(--panel)', borderColor: 'var(--edge)', maxWidth: 'min(32rem, 90vw)' },
  '.cm-lintRange-error': { backgroundColor: 'color-mix(in srgb, var(--bad) 12%, transparent)' },
})

/** From the issue's column to the end of its line. */
function rangeOf(doc: Text, { line, column }: ProgramIssue): { from: number; to: number } {
  const { from, to } = doc.line(Math.min(line ?? 1, doc.lines))
  return { from: Math.min(from + (column ?? 1) - 1, to), to }
}

function submitForm({ dom }: EditorView): boolean {
  dom.closest('form')?.requestSubmit()
  return true
}

/** For YAML, and so for JSON. Tab is left to the browser, so the keyboard is never trapped. */
export function CodeEditor({ label, hint, text, onChange, issues, target }: CodeEditorProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null)
  const editor = useRef<EditorView>(null)
  const report = useEffectEvent(onChange)

  useEffect(() => {
    const extensions = [
      [lineNumbers(), lintGutter(), history(), yaml(), syntaxHighlighting(colours), theme, placeholder(hint)],
      keymap.of([{ key: 'Mod-Enter', run: submitForm }, ...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((one) => one.annotation(fromParent))) report(state.doc.toString())
      }),
    ]
    const view = new EditorView({ parent: parent.current ?? undefined, extensions })
    editor.current = view
    return () => view.destroy()
  }, [label, hint])

  useEffect(() => {
    const view = editor.current
    if (!view || view.state.doc.toString() === text) return
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, annotations: fromParent.of(true) })
  }, [text])

  useEffect(() => {
    const view = editor.current
    if (!view || !issues) return
    const marks = issues
      .filter(({ line }) => line !== null)
      .map((issue): Diagnostic => ({ ...rangeOf(view.state.doc, issue), severity: 'error', message: issue.message }))
    view.dispatch(setDiagnostics(view.state, marks))
  }, [issues])

  useEffect(() => {
    const view = editor.current
    if (!view || !target) return
    view.dispatch({ selection: { anchor: rangeOf(view.state.doc, target).from }, scrollIntoView: true })
    view.focus()
  }, [target])

  return <div ref={parent} className="rounded-md border border-edge bg-panel font-mono text-base md:text-xs" />
}
