import { useEffect, useState, useSyncExternalStore } from 'react'

const REOPEN_AFTER_MS = 2000

interface Observer {
  onError(): void
  onStopped(): void
}

function watchVisibility(onChange: () => void): () => void {
  document.addEventListener('visibilitychange', onChange)
  return () => document.removeEventListener('visibilitychange', onChange)
}

/**
 * Keeps a stream open while `open` is given and the tab is visible: a browser allows six connections to a host, which
 * hidden tabs would use up. It also reopens a stream that got an error status, on which the browser gives up.
 */
export function useStream(open: ((observer: Observer) => { unsubscribe(): void }) | null): void {
  const isVisible = useSyncExternalStore(
    watchVisibility,
    () => !document.hidden,
    () => false,
  )
  const [isResting, setResting] = useState(false)

  useEffect(() => {
    if (isResting) {
      const timer = setTimeout(() => setResting(false), REOPEN_AFTER_MS)
      return () => clearTimeout(timer)
    }
    if (!open || !isVisible) return undefined
    let isWanted = true
    const rest = (): void => {
      if (isWanted) setResting(true)
    }
    const stream = open({ onError: rest, onStopped: rest })
    return () => {
      isWanted = false
      stream.unsubscribe()
    }
  }, [open, isVisible, isResting])
}
