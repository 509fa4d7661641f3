import { type ReactNode, useSyncExternalStore } from 'react'
import { Button } from '../ui/button'
import { Notice } from '../ui/notice'
import { Sentence } from '../ui/sentence'

const NONE: string[] = []
const listeners = new Set<() => void>()
let notices = NONE

function replace(next: string[]): void {
  notices = next
  for (const listener of listeners) listener()
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

/** For news of something that has left the page. It stays until it is dismissed. */
export function postLateNotice(text: string): void {
  replace([...new Set([...notices, text])])
}

export function LateNotices(): ReactNode {
  const shown = useSyncExternalStore(
    subscribe,
    () => notices,
    () => NONE,
  )
  return (
    <div aria-live="assertive" className="fixed inset-x-4 bottom-4 z-30 ml-auto max-w-lg space-y-2">
      {shown.map((text) => (
        <div key={text} className="rounded-md bg-panel shadow-lg">
          <Notice
            tone="warn"
            action={
              <Button size="small" onClick={() => replace(notices.filter((other) => other !== text))}>
                Dismiss
              </Button>
            }
          >
            <Sentence text={text} />
          </Notice>
        </div>
      ))}
    </div>
  )
}
