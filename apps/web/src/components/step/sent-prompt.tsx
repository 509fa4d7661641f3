import { commandLine } from '@paceline/engine/rules'
import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import type { Attempt, Step } from '@/client/views'
import { CopyButton, Output } from '../ui/code'
import { Loaded } from '../ui/loaded'

function Verbatim({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <div className="px-4 pt-2 pb-4">
      <div className="mb-1 flex items-center justify-between">
        <h2 className="font-medium">{title}</h2>
        <CopyButton label={`Copy ${title.toLowerCase()}`} text={() => text} />
      </div>
      <Output label={title} text={text} />
    </div>
  )
}

function SentPrompt({ attempt: { id, argv } }: { attempt: Attempt }): ReactNode {
  const sent = useQuery(api.attempts.prompt.queryOptions({ attempt: id }, { staleTime: 'static' }))
  return (
    <div className="divide-y">
      <Loaded query={sent}>{({ prompt }) => <Verbatim title="The prompt as sent" text={prompt} />}</Loaded>
      {argv.length > 0 && <Verbatim title="The command" text={commandLine(argv)} />}
    </div>
  )
}

export function Prompts({
  step,
  attempt,
  prompt,
}: {
  step: Step
  attempt: Attempt | undefined
  prompt: string
}): ReactNode {
  return (
    <div className="divide-y">
      <Verbatim title="The prompt as written" text={prompt} />
      {attempt && <SentPrompt attempt={attempt} />}
      {step.answerSchema && (
        <Verbatim title="The schema of its answer" text={JSON.stringify(step.answerSchema, null, 2)} />
      )}
    </div>
  )
}
