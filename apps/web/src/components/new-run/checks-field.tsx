import { limits } from '@paceline/engine/rules'
import { Plus, X } from 'lucide-react'
import { nanoid } from 'nanoid'
import type { ReactNode } from 'react'
import { Button } from '../ui/button'
import { Input } from '../ui/fields'
import type { DraftProps } from './draft'

export function ChecksField({ draft: { checks }, edit }: DraftProps): ReactNode {
  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="font-medium">Checks</legend>
      {checks.map(({ id, cmd }, index) => (
        <div key={id} className="flex items-center gap-1">
          <Input
            aria-label={`Check ${index + 1}`}
            placeholder="A command, such as npm test"
            spellCheck={false}
            autoCapitalize="off"
            className="font-mono placeholder:font-sans"
            value={cmd}
            onChange={({ target }) => edit({ checks: checks.with(index, { id, cmd: target.value }) })}
          />
          {checks.length > 1 && (
            <Button
              variant="ghost"
              size="icon"
              aria-label={`Remove check ${index + 1}`}
              onClick={() => edit({ checks: checks.toSpliced(index, 1) })}
            >
              <X />
            </Button>
          )}
        </div>
      ))}
      <div className="flex items-start justify-between gap-3">
        <p className="text-xs text-muted">
          Each runs in the project after the agent, and must exit 0. With none, the result is unproven.
        </p>
        <Button
          variant="ghost"
          size="small"
          className="-mt-1"
          disabled={checks.length >= limits.checksPerStep}
          onClick={() => edit({ checks: [...checks, { id: nanoid(), cmd: '' }] })}
        >
          <Plus /> Add a check
        </Button>
      </div>
    </fieldset>
  )
}
