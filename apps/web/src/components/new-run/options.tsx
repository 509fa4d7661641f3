import { effortSchema, limits } from '@paceline/engine/rules'
import { useQuery } from '@tanstack/react-query'
import { ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import { Choice, Field, Input, Select } from '../ui/fields'
import type { DraftProps } from './draft'

const ROUTE_GROUPS = [
  { filter: 'use', kind: 'pools', label: 'Only this pool', verb: 'Only' },
  { filter: 'use', kind: 'providers', label: 'Only this provider', verb: 'Any pool of' },
  { filter: 'avoid', kind: 'pools', label: 'Not this pool', verb: 'Not' },
  { filter: 'avoid', kind: 'providers', label: 'Not this provider', verb: 'No pool of' },
] as const

function RouteField({ draft, edit }: DraftProps): ReactNode {
  const pools = useQuery(api.pools.list.queryOptions()).data?.pools ?? []
  const names = { pools: pools.map(({ name }) => name), providers: [...new Set(pools.map(({ provider }) => provider))] }
  const isSimulated = (name: string): boolean =>
    pools.some((pool) => pool.billing === 'simulated' && [pool.name, pool.provider].includes(name))
  return (
    <Field label="Pool or provider">
      {(control) => (
        <Select {...control} value={draft.route} onChange={({ target }) => edit({ route: target.value })}>
          <option value="">Let Paceline pick</option>
          {ROUTE_GROUPS.map(({ filter, kind, label, verb }) => (
            <optgroup key={label} label={label}>
              {names[kind].map((name) => (
                <option
                  key={name}
                  value={`${filter} ${kind} ${name}`}
                >{`${verb} ${name}${isSimulated(name) ? ' (simulated)' : ''}`}</option>
              ))}
            </optgroup>
          ))}
        </Select>
      )}
    </Field>
  )
}

export function Options({ draft, edit }: DraftProps): ReactNode {
  const { effort, timeoutMinutes, checkTimeoutSec, retry, route } = draft
  const summary = [
    `${effort} effort`,
    timeoutMinutes ? `${timeoutMinutes} min time-out` : 'no time-out',
    retry ? 'one retry' : 'no retry',
    route.replace(/ \w+/, '') || 'any pool',
  ]
  return (
    <details className="group">
      <summary className="flex gap-1.5 px-4 py-3 [&::-webkit-details-marker]:hidden">
        <ChevronRight className="mt-[3px] text-muted transition-transform group-open:rotate-90" />
        <span className="font-medium">Options</span> <span className="ml-1.5 text-muted">{summary.join(', ')}</span>
      </summary>
      <div className="grid gap-4 px-4 pb-4 sm:grid-cols-2">
        <RouteField draft={draft} edit={edit} />
        <Field label="Effort">
          {(control) => (
            <Select
              {...control}
              value={effort}
              onChange={({ target }) => edit({ effort: effortSchema.parse(target.value) })}
            >
              {effortSchema.options.map((one) => (
                <option key={one}>{one}</option>
              ))}
            </Select>
          )}
        </Field>
        <Field label="Agent time-out, in minutes">
          {(control) => (
            <Input
              {...control}
              inputMode="decimal"
              placeholder="None"
              value={timeoutMinutes}
              onChange={({ target }) => edit({ timeoutMinutes: target.value.trim() })}
            />
          )}
        </Field>
        <Field label="Time-out of each check, in seconds">
          {(control) => (
            <Input
              {...control}
              inputMode="numeric"
              placeholder={String(limits.checkTimeoutSec.default)}
              value={checkTimeoutSec}
              onChange={({ target }) => edit({ checkTimeoutSec: target.value.trim() })}
            />
          )}
        </Field>
        <Choice
          label="Retry once"
          hint="After a failure that another try could mend."
          checked={retry}
          onChange={({ target }) => edit({ retry: target.checked })}
        />
      </div>
    </details>
  )
}
