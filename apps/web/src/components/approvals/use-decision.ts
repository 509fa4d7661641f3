import { useMutation } from '@tanstack/react-query'
import { useEffect, useRef } from 'react'
import { describeError, refusalCode } from '@/client/api'
import { postLateNotice } from '../shell/late-notices'

export type Send = () => Promise<unknown>

interface Deciding {
  send(request: Send): Promise<unknown>
  isPending: boolean
  error: Error | null
  /** Tells it whether the person has its dialog open. */
  setWriting(isWriting: boolean): void
}

const notTaken = (error: Error): string => `Your choice was not taken. ${describeError(error)}`

/** Someone else's decision removes the buttons, so what became of this one is then said in a notice that outlives them. */
export function useDecision(): Deciding {
  const held = useRef({ isGone: false, lastWords: null as string | null }).current
  useEffect(() => {
    const page = location.pathname
    held.isGone = false
    return () => {
      held.isGone = true
      if (held.lastWords && location.pathname === page) postLateNotice(held.lastWords)
    }
  }, [held])

  const { mutateAsync, isPending, error } = useMutation({
    async mutationFn(request: Send) {
      held.lastWords = null
      return request().catch((refusal: Error) => {
        if (held.isGone) postLateNotice(notTaken(refusal))
        else if (refusalCode(refusal) === 'CONFLICT') held.lastWords = notTaken(refusal)
        throw refusal
      })
    },
  })
  function setWriting(isWriting: boolean): void {
    held.lastWords = isWriting ? 'That was settled elsewhere while you were deciding, so nothing was sent.' : null
  }
  return { send: mutateAsync, isPending, error, setWriting }
}
