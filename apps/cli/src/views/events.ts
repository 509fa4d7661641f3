import { type FollowUp, oneLine, type RunEvent } from '@paceline/engine/rules'
import type { Answer, Api } from '../api'
import { localTime } from '../terminal/time'
import { someOf } from './steps'

export type StoredEvent = Answer<Api['runs']['events']>['events'][number]

export const FOLLOW_UPS: Record<Exclude<FollowUp, 'none'>, string> = {
  'retry-same-pool': 'Retrying, with that failure in its brief.',
  'retry-other-pool': 'Retrying, on another pool if one can take it.',
  'back-off': 'Backing off before the next try.',
  'wait-for-reset': 'It carries on when that pool resets.',
  move: 'Moving to another pool with a handover, or waiting for the reset if none can take it.',
}

const DEEDS = {
  'cancel-requested': 'cancelled the run',
  'run-given-up': 'gave up on the run',
  'run-paused': 'paused the run',
  'run-resumed': 'resumed the run',
  'run-steered': 'steered the run',
  'rerun-requested': 'reran',
  'restart-requested': 'restarted',
  'step-replied-to': 'replied to',
  'step-accepted': 'accepted',
  'gate-continued': 'continued',
  'gate-rejected': 'rejected',
  'loop-extended': 'gave more rounds to',
  'loop-released': 'went on, with its condition unmet, from',
}

export const eventOf = ({ type, nodeId, data }: StoredEvent): RunEvent => ({ ...data, type, nodeId }) as RunEvent

function inWords(event: RunEvent): string {
  switch (event.type) {
    case 'run-launched':
      return 'The run was launched.'
    case 'run-status-changed':
      return `The run is ${event.status}.`
    case 'budget-changed':
      return `${event.by} set the budget to ${event.attempts} attempts, ${event.additions} additions and ${event.minutes ?? 'unlimited'} minutes.`
    case 'nodes-added':
      return `${event.by} added ${someOf(event.nodeIds)}.`
    case 'step-status-changed':
    case 'gate-status-changed':
    case 'loop-status-changed': {
      const { nodeId, status, until, why } = event
      const verb = status === 'passed' || status === 'failed' ? status : `is ${status}`
      return `${nodeId} ${verb}${until && status === 'waiting' ? ` until ${localTime(until)}` : ''}. ${why ?? ''}`
    }
    case 'round-started':
      return `${event.nodeId} starts round ${event.round} of ${event.maxRounds}.`
    case 'attempt-placed':
      return `${event.nodeId} goes to ${event.pool}: ${event.why}`
    case 'attempt-started':
      return `The agent of ${event.nodeId} has started.`
    case 'attempt-unreachable':
      return `The worker of ${event.nodeId} has gone quiet. The agent may still be working.`
    case 'attempt-reachable':
      return `The worker of ${event.nodeId} is back.`
    case 'attempt-ended':
      return `An attempt at ${event.nodeId} ended (${event.outcome}). ${oneLine(event.why, 300)} ${event.followUp === 'none' ? '' : FOLLOW_UPS[event.followUp]}`
    default: {
      const { nodeId, note } = { nodeId: null, note: null, ...event }
      return `${event.by} ${DEEDS[event.type]}${nodeId ? ` ${nodeId}` : ''}${note ? `: ${note}` : '.'}`
    }
  }
}

/** One line, with the local time of day. */
export function describeEvent(stored: StoredEvent): string {
  return `${new Date(stored.at).toTimeString().slice(0, 8)}  ${oneLine(inWords(eventOf(stored)), 500)}`
}

/** Leaves out the events that another tells better, such as a step's being ready just before it is placed. */
export function isProgress(event: RunEvent): boolean {
  if (event.type === 'attempt-ended') return event.followUp !== 'none'
  if ('until' in event) return !['pending', 'ready', 'running'].includes(event.status)
  return !['run-launched', 'run-status-changed', 'attempt-started'].includes(event.type)
}
