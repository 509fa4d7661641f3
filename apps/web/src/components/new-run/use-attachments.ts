import { useRef, useState } from 'react'
import { type Attachment, freeFileName, limitProblem, readAttachment } from './attachments'

export interface Attachments {
  files: Attachment[]
  isReading: boolean
  error: Error | null
  add(files: File[]): Promise<void>
  remove(name: string): void
}

export function useAttachments(onChange: (names: string[]) => void): Attachments {
  const [files, setFiles] = useState<Attachment[]>([])
  const [error, setError] = useState<Error | null>(null)
  const [reads, setReads] = useState(0)
  // A second paste can arrive while the first is being read.
  const latest = useRef(files)
  const names = (): string[] => latest.current.map(({ name }) => name)

  function replace(next: Attachment[]): void {
    latest.current = next
    setFiles(next)
    onChange(names())
  }

  async function add(chosen: File[]): Promise<void> {
    const problem = limitProblem([...latest.current, ...chosen])
    setError(problem ? new Error(problem) : null)
    if (problem) return
    setReads((count) => count + 1)
    for (const file of chosen) {
      await readAttachment(file).then(
        (read) => replace([...latest.current, { ...read, name: freeFileName(read.name, names()) }]),
        setError,
      )
    }
    setReads((count) => count - 1)
  }

  function remove(name: string): void {
    setError(null)
    replace(latest.current.filter((file) => file.name !== name))
  }

  return { files, isReading: reads > 0, error, add, remove }
}
