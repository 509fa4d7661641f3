import { useEffect, useReducer } from 'react'

/** The time in milliseconds. The caller renders again each second. */
export function useNow(): number {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0)
  useEffect(() => {
    const timer = setInterval(tick, 1000)
    return () => clearInterval(timer)
  }, [])
  return Date.now()
}
