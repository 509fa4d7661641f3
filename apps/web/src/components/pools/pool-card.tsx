import { counted } from '@paceline/engine/rules'
import { useMutation } from '@tanstack/react-query'
import { Play, ScrollText } from 'lucide-react'
import { useSearchParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import { setSearchParams } from '@/client/search-params'
import type { Pool } from '@/client/views'
import { Button } from '../ui/button'
import { ErrorNotice } from '../ui/loaded'
import { Notice } from '../ui/notice'
import { Panel } from '../ui/panel'
import { Sentence } from '../ui/sentence'
import { State } from '../ui/state'
import { Time } from '../ui/time'
import { Ledger } from './ledger'
import { paceSentence } from './pace-words'
import { PausePool, PoolSettings } from './pool-controls'
import { PoolHealth } from './pool-health'
import { PoolName } from './pool-name'
import { PoolWindows } from './pool-windows'

const RESUMABLE_STATES = ['paused', 'quarantined', 'benched', 'billing', 'exhausted']
const BILLING = { subscription: 'Subscription', 'api-key': 'API key, paid by use', simulated: 'No billing' }

function PoolFacts({ pool }: { pool: Pool }): ReactNode {
  const { billing, plan, model, workers, inflight, slots, load, meter, health, allowPaidUse } = pool
  return (
    <ul className="flex flex-wrap gap-x-5 gap-y-1 px-4 py-2.5 text-xs text-muted">
      <li>
        {inflight} of {slots} in flight{load > 0 && `, charged a flat ${counted(load, 'point')}`}
      </li>
      <li>
        {BILLING[billing]}
        {plan && `, ${plan} plan`}
        {allowPaidUse && ', paid use allowed'}
      </li>
      {model && <li>Model {model}</li>}
      {workers.length > 0 && <li>On {workers.join(', ')}</li>}
      {health.strikes > 0 && (
        <li>
          <State tone="warn">{counted(health.strikes, 'strike')}</State>
        </li>
      )}
      {meter.readAt && (
        <li className="lg:ml-auto">
          {meter.freshness === 'stale' && (
            <span className="mr-2">
              <State tone="warn">Stale</State>
            </span>
          )}
          Read <Time at={meter.readAt} />
        </li>
      )}
    </ul>
  )
}

export function PoolCard({ pool }: { pool: Pool }): ReactNode {
  const { name, health, meter, pausedUntil } = pool
  const showsLedger = useSearchParams().get('ledger') === name
  const resume = useMutation(api.pools.resume.mutationOptions())
  const actions = (
    <>
      {(pausedUntil || RESUMABLE_STATES.includes(health.state)) && (
        <Button size="small" busy={resume.isPending} onClick={() => resume.mutate({ pool: name })}>
          <Play /> Resume
        </Button>
      )}
      <Button
        variant="ghost"
        size="small"
        aria-expanded={showsLedger}
        className="aria-expanded:bg-wash aria-expanded:text-ink"
        onClick={() => setSearchParams({ ledger: showsLedger ? null : name })}
      >
        <ScrollText /> Ledger
      </Button>
      <PausePool pool={pool} />
      <PoolSettings pool={pool} />
    </>
  )
  return (
    <Panel
      title={<PoolName name={name} simulated={pool.billing === 'simulated'} />}
      note={<PoolHealth health={health} />}
      actions={actions}
    >
      <div className="flex flex-col gap-3 p-4">
        <ErrorNotice error={resume.error} />
        {health.reason && (
          <Notice tone={['paused', 'disabled'].includes(health.state) ? 'neutral' : 'warn'}>
            It <Sentence text={health.reason} />
            {health.until && (
              <>
                , until <Time at={health.until} />
              </>
            )}
            .
          </Notice>
        )}
        {meter.error && (
          <Notice tone="warn">
            The meter could not be read{meter.readAt && ', so this is the last reading'}:{' '}
            <Sentence text={meter.error} />
          </Notice>
        )}
        {health.state !== 'window-full' && <p>{paceSentence(pool)}</p>}
        <PoolWindows pool={pool} />
      </div>
      <PoolFacts pool={pool} />
      {showsLedger && <Ledger pool={pool} />}
    </Panel>
  )
}
