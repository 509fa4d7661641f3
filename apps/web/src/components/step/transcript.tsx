import { oneLine } from '@paceline/engine/rules'
import { ArrowDownToLine, ArrowUpToLine, ChevronRight, Info } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso'
import type { Attempt } from '@/client/views'
import { Button } from '../ui/button'
import { cn } from '../ui/class-names'
import { CopyButton, Output } from '../ui/code'
import { Loading } from '../ui/loaded'
import { Markdown } from '../ui/markdown'
import { Empty } from '../ui/panel'
import { State } from '../ui/state'
import { terminalText } from '../ui/terminal-text'
import { type ToolRow, transcriptText } from './transcript-rows'
import { useTranscript } from './use-transcript'

const SUMMARY_CHARACTERS = 200
const ALWAYS_FITTING_CHARACTERS = 20

interface ToolCallProps {
  row: ToolRow
  isLive: boolean
  isOpen: boolean
  onToggle(): void
}

function ToolCall({ row: { tool, input, result }, isLive, isOpen, onToggle }: ToolCallProps): ReactNode {
  const isCutShort = input.length > ALWAYS_FITTING_CHARACTERS || input.includes('\n')

  return (
    <div className="px-2">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={onToggle}
        className="flex h-7 w-full items-center gap-2 rounded-md px-1.5 text-left text-xs -outline-offset-2 hover:bg-wash"
      >
        <ChevronRight className={cn('text-muted', isOpen && 'rotate-90')} />
        <span className="max-w-1/2 shrink-0 truncate font-medium">{tool}</span>
        <code className="min-w-0 flex-1 truncate text-muted">{oneLine(input, SUMMARY_CHARACTERS)}</code>
        {result?.failed && <State tone="bad">Failed</State>}
        {!result && isLive && <State tone="busy">Running</State>}
      </button>
      {isOpen && (
        <div className="space-y-1.5 pt-1 pr-2 pb-2 pl-7">
          {isCutShort && <Output label={`Input of ${tool}`} text={input} />}
          <Output
            label={`Output of ${tool}`}
            text={result ? terminalText(result.output) || '(no output)' : '(no result)'}
          />
        </div>
      )}
    </div>
  )
}

/** Only the rows in view are in the page. Give it the attempt's id as its key. */
export function Transcript({ attempt }: { attempt: Attempt }): ReactNode {
  const { rows, isComplete } = useTranscript(attempt.id)
  const list = useRef<VirtuosoHandle>(null)
  const [heightPx, setHeightPx] = useState(1)
  const [openRows, setOpenRows] = useState<Record<number, boolean>>({})
  const isLive = attempt.outcome === null
  // A live transcript keeps to its end until the reader scrolls up or opens a call. An ended one opens at its start.
  const [isFollowing, setFollowing] = useState(isLive)

  // Rows are measured as they come into view, so the end moves a few times before it settles.
  useEffect(() => {
    if (!isFollowing) return undefined
    const frame = requestAnimationFrame(() => list.current?.scrollTo({ top: heightPx }))
    return () => cancelAnimationFrame(frame)
  }, [isFollowing, heightPx])

  function jump(to: 'start' | 'end'): void {
    setFollowing(to === 'end')
    list.current?.scrollTo({ top: to === 'end' ? heightPx : 0 })
  }

  function toggle(index: number): void {
    setFollowing(false)
    setOpenRows({ ...openRows, [index]: !openRows[index] })
  }

  if (rows.length === 0) {
    if (isComplete) return <Empty>The agent printed nothing.</Empty>
    if (attempt.status === 'lost') return <Empty>No output arrived before its worker went silent.</Empty>
    return isLive ? <Empty>No output yet. It appears here as the agent works.</Empty> : <Loading />
  }
  const stopFollowing = (): void => setFollowing(false)
  return (
    <>
      <div className="py-2">
        <Virtuoso
          ref={list}
          role="log"
          aria-live="off"
          aria-label="Transcript"
          data={rows}
          increaseViewportBy={400}
          style={{ height: heightPx, maxHeight: 'max(16rem, 100vh - 22rem)' }}
          totalListHeightChanged={(totalPx) => setHeightPx(Math.ceil(totalPx) + 1)}
          onWheel={({ deltaY }) => deltaY < 0 && stopFollowing()}
          atBottomStateChange={(isAtEnd) => isAtEnd && isLive && setFollowing(true)}
          onTouchMove={stopFollowing}
          onPointerDown={stopFollowing}
          onKeyDown={({ key }) => ['ArrowUp', 'PageUp', 'Home'].includes(key) && stopFollowing()}
          itemContent={(index, row) => {
            if (row.type === 'tool')
              return (
                <ToolCall row={row} isLive={isLive} isOpen={Boolean(openRows[index])} onToggle={() => toggle(index)} />
              )
            if (row.type === 'text')
              return (
                <div className="px-4 py-1.5">
                  <Markdown text={row.text} />
                </div>
              )
            return (
              <p className="flex gap-2 px-3.5 py-1.5 text-xs whitespace-pre-wrap text-muted wrap-anywhere">
                <Info className="mt-px" /> {terminalText(row.text)}
              </p>
            )
          }}
        />
      </div>
      <div className="flex items-center gap-1 border-t py-1 pr-2 pl-4 text-xs text-muted">
        <span className="mr-auto">
          {rows.length.toLocaleString()} {rows.length === 1 ? 'entry' : 'entries'}
          {!isComplete && ' so far'}
        </span>
        <Button variant="ghost" size="small" onClick={() => jump('start')}>
          <ArrowUpToLine /> Start
        </Button>
        <Button variant="ghost" size="small" onClick={() => jump('end')}>
          <ArrowDownToLine /> {!isLive ? 'End' : isFollowing ? 'Following' : 'Follow'}
        </Button>
        <CopyButton label="Copy the transcript" text={() => transcriptText(rows)} />
      </div>
    </>
  )
}
