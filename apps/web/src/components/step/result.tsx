import { type Changes, counted } from '@paceline/engine/rules'
import type { ReactNode } from 'react'
import type { Attempt, Run, Step } from '@/client/views'
import { Candidates } from '../pick/candidates'
import { StatusState, VerdictTag } from '../runs/status'
import { CopyButton, Output } from '../ui/code'
import { Markdown } from '../ui/markdown'
import { Notice } from '../ui/notice'
import { Panel } from '../ui/panel'
import { Sentence } from '../ui/sentence'
import { terminalText } from '../ui/terminal-text'
import { Time } from '../ui/time'
import { describeProgress } from './attempt-words'

type Standing = Pick<Step, 'status' | 'why' | 'proof' | 'failureKind' | 'until' | 'candidates'>

function standingOf({ outcome, why, proof, resetsAt }: Attempt): Standing {
  if (outcome === 'question') return { status: 'waiting', why, proof, failureKind: null, until: null, candidates: [] }
  const isFailure = outcome !== null && outcome !== 'passed' && outcome !== 'cancelled'
  const status = isFailure ? 'failed' : (outcome ?? 'running')
  return { status, why, proof, failureKind: isFailure ? outcome : null, until: resetsAt, candidates: [] }
}

function Band({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-2 px-4 py-3">
      <div className="flex h-5 items-center justify-between">
        <h3 className="text-xs font-medium text-muted">{title}</h3>
        {action}
      </div>
      {children}
    </div>
  )
}

function ChangedFiles({ changes: { files, fileCount, committed } }: { changes: Changes }): ReactNode {
  const unlisted = fileCount > files.length ? [`and ${fileCount - files.length} more`] : []
  return (
    <Band title={`${counted(fileCount, 'changed file')}${committed ? ', and a commit' : ''}`}>
      {files.length > 0 && <Output label="Changed files" text={[...files, ...unlisted].join('\n')} />}
    </Band>
  )
}

function Tail({ title, text }: { title: string; text: string | null | undefined }): ReactNode {
  const tail = terminalText(text ?? '')
  return (
    tail && (
      <Band title={title}>
        <Output label={title} text={tail} opensAtEnd />
      </Band>
    )
  )
}

/** What an ended attempt left behind. */
function AttemptOutput({
  attempt: { outcome, output, notDone, changes, logTail, checks },
}: {
  attempt: Attempt
}): ReactNode {
  const hasPassed = outcome === 'passed'
  const failedCheck = checks.find(({ result }) => result !== 'passed')
  return (
    <>
      {notDone.length > 0 && (
        <div className="px-4 py-3">
          <Notice tone="warn">
            <p className="font-medium">Not done, by the agent's own account</p>
            <ul className="list-disc pl-4">
              {[...new Set(notDone)].map((item) => (
                <li key={item}>
                  <Sentence text={item} />
                </li>
              ))}
            </ul>
          </Notice>
        </div>
      )}
      <Tail title="The end of the check's output" text={failedCheck?.outputTail} />
      {output?.trim() && (
        <Band
          title={hasPassed ? "The agent's response" : "The agent's last words"}
          action={<CopyButton label="Copy the response" text={() => output} />}
        >
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <section aria-label="Response" tabIndex={0} className="max-h-[70vh] overflow-y-auto">
            <Markdown text={output} />
          </section>
        </Band>
      )}
      {changes && (changes.fileCount > 0 || changes.committed) && <ChangedFiles changes={changes} />}
      {!hasPassed && outcome !== 'cancelled' && !failedCheck && <Tail title="The end of the log" text={logTail} />}
    </>
  )
}

/** The step as it stands, or the verdict on `earlier`, one of its past attempts. */
export function Result({ run, step, earlier }: { run: Run; step: Step; earlier: Attempt | undefined }): ReactNode {
  const standing = earlier ? standingOf(earlier) : step
  const { status, why, until, failureKind, candidates } = standing
  const attempt = earlier ?? step.attempts.at(-1)
  const live = status === 'running' ? attempt : undefined
  const isCancelling = live && run.status === 'cancelling'
  const progress = isCancelling ? 'Its processes are being stopped.' : live && describeProgress(live)
  const hasEnded = ['passed', 'failed', 'cancelled'].includes(status)
  const note = (
    <span role="status" className="flex flex-wrap items-center gap-2">
      <StatusState status={isCancelling ? 'cancelling' : status} /> <VerdictTag {...standing} />
    </span>
  )
  return (
    <Panel title="Result" note={note}>
      <div className="space-y-2 px-4 py-3">
        <p>
          <Sentence text={progress ?? why ?? 'It is about to be placed on a pool.'} />
        </p>
        {status === 'waiting' && (
          <p className="text-muted">
            It starts by itself as soon as it can.
            {until && (
              <>
                {' '}
                The wait should end <Time at={until} />.
              </>
            )}
          </p>
        )}
        {failureKind === 'quota' && (
          <p>
            {until ? (
              <>
                Quota returns <Time at={until} />.
              </>
            ) : (
              'The provider did not say when quota returns.'
            )}
          </p>
        )}
        {live?.warnings.map((warning) => (
          <Notice key={warning} tone="warn">
            {warning}
          </Notice>
        ))}
        {hasEnded && failureKind !== 'permission' && attempt && attempt.refusedTools.length > 0 && (
          <Notice tone="neutral">The CLI refused the agent: {attempt.refusedTools.join(', ')}.</Notice>
        )}
      </div>
      <Candidates candidates={candidates} />
      {hasEnded && attempt && <AttemptOutput attempt={attempt} />}
    </Panel>
  )
}
