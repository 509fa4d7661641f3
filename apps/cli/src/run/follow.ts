import { setTimeout as sleep } from 'node:timers/promises'
import type { TranscriptEntry } from '@paceline/engine/protocol'
import { type FollowUp, formatDuration, hasEnded, oneLine } from '@paceline/engine/rules'
import { note, plain } from '../terminal/output'
import { localTime } from '../terminal/time'
import type { Run } from '../views/runs'
import { poolLabel } from '../views/state'
import type { PatientApi } from './patient-api'

const ACTIVITY_WAIT_SEC = 1
const QUIET_WAIT_SEC = 5
const ACTIVITY_CHARACTERS = 160
const LONGEST_TIMER_MS = 2 ** 31 - 1
/** An attempt's last output travels apart from its verdict, and may come a moment after it. */
const LATE_OUTPUT = { tries: 10, everyMs: 100 }

const FOLLOW_UPS: Record<Exclude<FollowUp, 'none'>, string> = {
  'retry-same-pool': 'Retrying, with that failure in its brief.',
  'retry-other-pool': 'Retrying, on another pool if one can take it.',
  'back-off': 'Backing off before the next try.',
  'wait-for-reset': 'It carries on when that pool resets.',
  move: 'Moving to another pool with a handover, or waiting for the reset if none can take it.',
}

type Attempt = Run['steps'][number]['attempts'][number]

function activityLine(entry: TranscriptEntry): string | null {
  switch (entry.type) {
    case 'text':
      return entry.text
    case 'notice':
      return `[${entry.text}]`
    case 'tool-call':
      return `${entry.tool}: ${entry.input}`
    case 'tool-result':
      return entry.failed ? `failed: ${entry.output}` : null
  }
}

/** Tells a run's story on stderr. It works from snapshots, so a gap in the connection skips and repeats nothing. */
export class Follower {
  readonly #told = new Set<string>()
  readonly #outputCursors = new Map<string, number>()
  #doing = 'queued'

  constructor(
    private readonly api: PatientApi,
    private readonly run: string,
    private readonly options: { showsActivity: boolean; heartbeatSec?: number },
  ) {}

  /** Resolves when the run has ended or needs a person. */
  async follow(): Promise<Run> {
    const heartbeat = this.#startHeartbeat()
    try {
      return await this.#watch()
    } finally {
      clearInterval(heartbeat)
    }
  }

  #startHeartbeat(): NodeJS.Timeout | undefined {
    const { heartbeatSec } = this.options
    if (!heartbeatSec) return undefined
    const startMs = Date.now()
    const beat = (): void => note(`[${formatDuration(Date.now() - startMs)}] Run ${this.run} is ${this.#doing}.`)
    return setInterval(beat, Math.min(heartbeatSec * 1000, LONGEST_TIMER_MS))
  }

  async #watch(): Promise<Run> {
    for (;;) {
      const run = await this.api.read((api) => api.runs.get.query({ run: this.run }))
      const live = run.steps.flatMap(({ attempts }) => attempts).find(({ outcome }) => outcome === null)
      this.#doing = live ? `${run.status} on ${live.pool}` : hasEnded(run.status) ? 'ending' : run.status
      await this.#tell(run)
      if (hasEnded(run.status) || run.decisions.length > 0) return run
      await this.#awaitNews(run, this.options.showsActivity ? live : undefined)
    }
  }

  /** Gives up after a while, since a decision or a warning comes with no event. */
  async #awaitNews({ eventCount: after }: Run, watched: Attempt | undefined): Promise<void> {
    const waitSec = watched ? ACTIVITY_WAIT_SEC : QUIET_WAIT_SEC
    for (let waitedSec = 0; waitedSec < QUIET_WAIT_SEC; waitedSec += waitSec) {
      const { events } = await this.api.read((api) => api.runs.events.query({ run: this.run, after, waitSec }))
      if (events.length > 0) return
      if (watched) await this.#showActivity(watched.id)
    }
  }

  #isNews(...key: (string | number | null)[]): boolean {
    const { size } = this.#told
    return this.#told.add(key.join(' ')).size > size
  }

  async #tell({ steps }: Run): Promise<void> {
    for (const { id, status, why, until, attempts } of steps) {
      for (const attempt of attempts) await this.#tellAttempt(attempt)
      if (status !== 'waiting' || !this.#isNews(id, attempts.length, why, until)) continue
      const cause = why === attempts.at(-1)?.why ? '' : ` ${why}`
      note(`Waiting${until ? ` until ${localTime(until)}` : ''}.${cause}`, 'yellow')
    }
  }

  async #tellAttempt(attempt: Attempt): Promise<void> {
    const { id, number, pool, simulated, routeWhy, status, phase, outcome, why, followUp, warnings } = attempt
    if (this.#isNews(id)) note(`Attempt ${number} on ${poolLabel(pool ?? '', simulated)}: ${routeWhy}`)
    if (outcome === null) {
      if (status === 'unreachable' && this.#isNews(id, status))
        note('Its worker has gone quiet. The agent may still be working.', 'yellow')
      if (phase === 'checks' && this.#isNews(id, phase)) note('Running the checks…')
      if (warnings.length > 0 && this.#isNews(id, 'warnings', warnings.length)) note(warnings.join(' '), 'yellow')
    } else if (this.#isNews(id, 'ended')) {
      for (let tries = 0; this.options.showsActivity && tries < LATE_OUTPUT.tries; tries++) {
        if (await this.#showActivity(id)) break
        await sleep(LATE_OUTPUT.everyMs)
      }
      if (followUp && followUp !== 'none')
        note(`Attempt ${number} failed (${outcome}). ${why} ${FOLLOW_UPS[followUp]}`, 'yellow')
    }
  }

  /** Shows a line for each new entry, and says whether the transcript is complete. */
  async #showActivity(attempt: string): Promise<boolean> {
    for (;;) {
      const after = this.#outputCursors.get(attempt) ?? 0
      const { entries, cursor, complete } = await this.api.read((api) =>
        api.attempts.transcript.query({ attempt, after }),
      )
      this.#outputCursors.set(attempt, cursor)
      const shown = entries.map((entry) => oneLine(plain(activityLine(entry) ?? ''), ACTIVITY_CHARACTERS))
      for (const line of shown.filter(Boolean)) note(`  │ ${line}`, 'dim')
      if (complete || cursor === after) return complete
    }
  }
}
