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

/** The nearest misses come first, and pools that the step itself ruled out come last. */
function rank({ picked, droppedBy }: Candidate): number {
  return picked ? 0 : droppedBy === 'best-score' ? 1 : droppedBy === 'route' ? 3 : 2
}

/** Each pool that was weighed, with the rule that dropped it. */
export function Candidates({ candidates }: { candidates: Candidate[] }): ReactNode {
  if (candidates.length === 0) return null
  return (
    <ul aria-label="Candidates" className="@container divide-y">
      {candidates
        .toSorted((a, b) => rank(a) - rank(b))
        .map((candidate) => (
          <li
            key={candidate.pool}
            className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-x-3 gap-y-1 px-4 py-2.5 @2xl:grid-cols-[13rem_minmax(0,1fr)_auto]"
          >
            <span className="font-medium">
              <PoolName name={candidate.pool} />
            </span>
            <div className="order-1 col-span-full space-y-0.5 @2xl:order-none @2xl:col-span-1">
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
              <p className="flex flex-wrap gap-x-3 text-xs leading-5 text-muted">
                {figures(candidate).map((figure) => (
                  <span key={figure}>{figure}</span>
                ))}
              </p>
            </div>
            {candidate.picked && <State tone="good">Picked</State>}
            {candidate.droppedBy && <Tag>rule: {candidate.droppedBy}</Tag>}
          </li>
        ))}
    </ul>
  )
}
