import { useCallback, useState } from 'react'
import { client } from '@/client/api'
import { useStream } from '@/client/use-stream'
import { type TranscriptRow, TranscriptRows } from './transcript-rows'

interface Transcript {
  rows: TranscriptRow[]
  isComplete: boolean
}

/** Follows one attempt for the life of the component, and resumes from its cursor after any break. */
export function useTranscript(attempt: string): Transcript {
  const [read] = useState(() => ({ cursor: 0, gathered: new TranscriptRows() }))
  const [transcript, setTranscript] = useState<Transcript>({ rows: [], isComplete: false })
  const open = useCallback<NonNullable<Parameters<typeof useStream>[0]>>(
    (observer) =>
      client.attempts.followTranscript.subscribe(
        { attempt, after: read.cursor },
        {
          ...observer,
          onData({ data: { entries, cursor, complete } }) {
            for (const entry of entries) read.gathered.add(entry)
            read.cursor = cursor
            setTranscript({ rows: [...read.gathered.rows], isComplete: complete })
          },
        },
      ),
    [attempt, read],
  )
  useStream(transcript.isComplete ? null : open)
  return transcript
}
