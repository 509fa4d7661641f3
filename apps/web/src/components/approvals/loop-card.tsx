import { counted, limits } from '@paceline/engine/rules'
import type { ReactNode } from 'react'
import { client } from '@/client/api'
import { Button } from '../ui/button'
import { Field, Select } from '../ui/fields'
import { CardBody } from './card'
import { DecisionDialog, DecisionForm } from './decision-controls'
import { continueWithNote, NoteField } from './gate-buttons'
import { WaitingOnIt } from './held-back'
import { GiveUp } from './step-cards'
import type { ApprovalFacts } from './views'
import { Work } from './work'

const ROUNDS = Array.from({ length: limits.loopRounds }, (_, index) => index + 1)

export function LoopCard({
  facts,
  loop,
  decision,
}: {
  facts: ApprovalFacts
  decision: string
  loop: NonNullable<ApprovalFacts['loop']>
}): ReactNode {
  const run = facts.run.shortId
  const target = { run, node: loop.id, decision }
  const actions = (
    <>
      <DecisionForm
        submitLabel="Give it more rounds"
        onSubmit={(form) => client.controls.continue.mutate({ ...target, rounds: Number(form.get('rounds')) })}
      >
        <Field label="More rounds">
          {(control) => (
            <Select {...control} name="rounds">
              {ROUNDS.map((rounds) => (
                <option key={rounds} value={rounds}>
                  {counted(rounds, 'round')}
                </option>
              ))}
            </Select>
          )}
        </Field>
      </DecisionForm>
      <DecisionDialog
        trigger={<Button>Release it unmet</Button>}
        title={`Release ${loop.id} unmet?`}
        about={`What depends on it goes on, although it is not true that ${loop.condition}.`}
        submitLabel="Release the loop"
        onSubmit={(form) => continueWithNote(target, form)}
      >
        <NoteField />
      </DecisionDialog>
      <GiveUp run={run} />
    </>
  )
  return (
    <CardBody actions={actions}>
      <p className="wrap-anywhere">{loop.why}</p>
      <WaitingOnIt facts={facts} />
      <Work title={`Round ${loop.round}, its last`} facts={facts} />
    </CardBody>
  )
}
