import { useMutation } from '@tanstack/react-query'
import { Pause, Settings2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { api } from '@/client/api'
import type { Pool } from '@/client/views'
import { Button } from '../ui/button'
import { Choice, Field, Input, Select } from '../ui/fields'
import { FormDialog } from '../ui/form-dialog'

const PAUSE_HOURS = [1, 5, 24]

/** As a `datetime-local` input wants it: on the local clock, with no zone. */
function hoursFromNow(hours: number): string {
  const time = new Date(Date.now() + hours * 3_600_000)
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16)
}

function UntilField(): ReactNode {
  const [until, setUntil] = useState(() => hoursFromNow(1))
  return (
    <>
      <Field label="Until">
        {(control) => (
          <Input
            {...control}
            name="until"
            type="datetime-local"
            required
            min={hoursFromNow(0)}
            max="9999-01-01T00:00"
            value={until}
            onChange={({ target }) => setUntil(target.value)}
          />
        )}
      </Field>
      <div className="flex gap-2">
        {PAUSE_HOURS.map((hours) => (
          <Button key={hours} size="small" onClick={() => setUntil(hoursFromNow(hours))}>
            For {hours} h
          </Button>
        ))}
      </div>
    </>
  )
}

export function PausePool({ pool: { name } }: { pool: Pool }): ReactNode {
  const pause = useMutation(api.pools.pause.mutationOptions())
  return (
    <FormDialog
      trigger={
        <Button variant="ghost" size="small">
          <Pause /> Pause
        </Button>
      }
      title={`Pause ${name}`}
      about="It takes no new work until then. Attempts in flight carry on."
      submitLabel="Pause"
      onSubmit={(form) => pause.mutateAsync({ pool: name, until: new Date(String(form.get('until'))).toISOString() })}
    >
      <UntilField />
    </FormDialog>
  )
}

export function PoolSettings({ pool }: { pool: Pool }): ReactNode {
  const update = useMutation(api.pools.update.mutationOptions())
  const save = (form: FormData): Promise<unknown> =>
    update.mutateAsync({
      pool: pool.name,
      enabled: form.has('enabled'),
      allowPaidUse: form.has('allowPaidUse'),
      pacesOn: form.get('pacesOn')?.toString() || null,
      maxConcurrency: form.get('cap') ? Number(form.get('cap')) : null,
    })
  return (
    <FormDialog
      trigger={
        <Button variant="ghost" size="small">
          <Settings2 /> Settings
        </Button>
      }
      title={`Settings of ${pool.name}`}
      about="They apply from the next pick."
      submitLabel="Save"
      onSubmit={save}
    >
      <Choice
        name="enabled"
        label="Use this pool"
        hint="A pool that is off takes no work."
        defaultChecked={pool.enabled}
      />
      <Choice
        name="allowPaidUse"
        label="Allow paid use"
        hint="It carries on past its quota on paid credits, which costs money. Otherwise such an agent is stopped."
        defaultChecked={pool.allowPaidUse}
      />
      <Field label="Pace on" hint="The window whose surplus the pick goes by.">
        {(control) => (
          <Select {...control} name="pacesOn" defaultValue={pool.pacesOn ?? ''}>
            <option value="">Default</option>
            {pool.windows
              .filter(({ model }) => model === null)
              .map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
          </Select>
        )}
      </Field>
      <Field label="Attempts at once" hint="Leave it empty for the default.">
        {(control) => (
          <Input
            {...control}
            name="cap"
            type="number"
            min={1}
            max={64}
            defaultValue={pool.maxConcurrency ?? ''}
            className="w-24"
          />
        )}
      </Field>
    </FormDialog>
  )
}
