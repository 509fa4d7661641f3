import type { Candidate } from '@paceline/engine/rules'
import type { ReactNode } from 'react'
import { percent, signed } from '../pools/pace-words'
import { PoolName } from '../pools/pool-name'
import { Sentence } from '../ui/sentence'
import { State, Tag } from '../ui/state'
import { Time } from '../ui/time'

function figures({ pace, effectiveSurplus, inflight, forecastFiveHourPct }: Candidate): string[] {
  return [
    pace === null ? 'No pace to measure' : `Surplus ${signed(pace)}`,
    ...(inflight > 0 ? [`${inflight} in flight, so it scores ${signed(effectiveSurplus)}`] : []),
    `5-hour ${forecastFiveHourPct === null ? 'not reported' : percent(forecastFiveHourPct)}`,
  ]
}

/** Each pool that was weighed, the picked one first, with the rule that dropped each of the others. */
export function Candidates({ candidates }: { candidates: Candidate[] }): ReactNode {
  if (candidates.length === 0) return null
  return (
    <ul aria-label="Candidates" className="divide-y">
      {candidates
        .toSorted((a, b) => Number(b.picked) - Number(a.picked))
        .map((candidate) => (
          <li key={candidate.pool} className="space-y-1 px-4 py-2.5">
            <div className="flex items-center justify-between gap-3 font-medium">
              <span className="min-w-0">
                <PoolName name={candidate.pool} />
              </span>
              {candidate.picked && <State tone="good">Picked</State>}
              {candidate.droppedBy && <Tag>rule: {candidate.droppedBy}</Tag>}
            </div>
            {candidate.reason && (
              <p>
                It <Sentence text={candidate.reason} />
                {candidate.until && (
                  <>
                    , until <Time at={candidate.until} />
                  </>
                )}
                .
              </p>
            )}
            <p className="text-xs text-muted">{figures(candidate).join(' · ')}</p>
          </li>
        ))}
    </ul>
  )
}
