import { counted, oneLine, type RunEvent, type RunStatus, type StepStatus } from '@paceline/engine/rules'
import { FOLLOW_UPS } from '../step/attempt-words'

const RUN_STATUSES: Record<RunStatus, string> = {
  queued: 'is queued',
  running: 'is running',
  waiting: 'waits',
  paused: 'is paused',
  cancelling: 'is being stopped',
  completed: 'completed',
  partial: 'ended with part of its work done',
  failed: 'failed',
  cancelled: 'was cancelled',
}

const NODE_STATUSES: Record<StepStatus, string> = {
  pending: 'Pending.',
  ready: 'Ready to start.',
  running: 'Running.',
  waiting: 'Waiting.',
  passed: 'Passed.',
  failed: 'Failed.',
  blocked: 'Blocked.',
  cancelled: 'Cancelled.',
}

const DEEDS = {
  'cancel-requested': 'cancelled the run',
  'run-given-up': 'gave up on the run',
  'run-paused': 'paused the run',
  'run-resumed': 'resumed the run',
  'run-steered': 'steered the run',
  'rerun-requested': 'asked for a rerun',
  'restart-requested': 'asked for a restart',
  'step-replied-to': 'replied',
  'step-accepted': 'accepted the step',
  'gate-continued': 'continued the gate',
  'gate-rejected': 'rejected the gate',
  'loop-extended': 'gave the loop more rounds',
  'loop-released': 'let the run go on with the condition unmet',
}

/** What happened, in words that go beside the name of the event's node. */
export function describeEvent(event: RunEvent): string {
  switch (event.type) {
    case 'run-launched':
      return 'The run was launched.'
    case 'run-status-changed':
      return `The run ${RUN_STATUSES[event.status]}.`
    case 'budget-changed': {
      const minutes = event.minutes === null ? 'no limit on minutes' : counted(event.minutes, 'minute')
      return `${event.by} set the budgets: ${counted(event.attempts, 'attempt')}, ${counted(event.additions, 'addition')} and ${minutes}.`
    }
    case 'nodes-added':
      return `${event.by} added ${oneLine(event.nodeIds.join(', '), 300)}.`
    case 'step-status-changed':
    case 'gate-status-changed':
    case 'loop-status-changed':
      return `${NODE_STATUSES[event.status]} ${event.why ?? ''}`.trim()
    case 'round-started':
      return `Round ${event.round} of ${event.maxRounds} began.`
    case 'attempt-placed':
      return `Sent to ${event.pool}. ${event.why}`
    case 'attempt-started':
      return 'The agent started.'
    case 'attempt-unreachable':
      return 'Its worker went silent.'
    case 'attempt-reachable':
      return 'Its worker is back.'
    case 'attempt-ended':
      if (event.outcome === 'passed') return 'The attempt passed.'
      return `The attempt ended (${event.outcome}). ${event.why} ${event.followUp === 'none' ? '' : FOLLOW_UPS[event.followUp]}`.trim()
    default:
      return `${event.by} ${DEEDS[event.type]}${'note' in event && event.note ? `: ${event.note}` : '.'}`
  }
}
