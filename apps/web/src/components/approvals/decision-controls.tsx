import type { ComponentProps, FormEvent, ReactNode } from 'react'
import { Button } from '../ui/button'
import { Field, submitOnControlEnter, Textarea } from '../ui/fields'
import { FormDialog } from '../ui/form-dialog'
import { ErrorNotice } from '../ui/loaded'
import { type Send, useDecision } from './use-decision'

/** A refusal is also in `error`, where it is shown. */
const shownInPlace = (): void => {}

/** Cards move up as they are decided, so the second click of a double click could land on another's button. */
const ignoreRepeatClick: ComponentProps<'button'>['onClickCapture'] = (event) => {
  if (event.detail > 1) event.preventDefault()
}

export function DecisionButton({ request, ...props }: ComponentProps<typeof Button> & { request: Send }): ReactNode {
  const { send, isPending, error } = useDecision()
  return (
    <>
      <Button
        {...props}
        busy={isPending}
        onClickCapture={ignoreRepeatClick}
        onClick={(event) => event.isDefaultPrevented() || send(request).catch(shownInPlace)}
      />
      {error && (
        <div className="order-last min-w-full">
          <ErrorNotice error={error} />
        </div>
      )}
    </>
  )
}

interface DecisionFormProps {
  submitLabel: string
  onSubmit(form: FormData): Promise<unknown>
  children: ReactNode
}

export function DecisionForm({ submitLabel, onSubmit, children }: DecisionFormProps): ReactNode {
  const { send, isPending, error } = useDecision()
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    const form = new FormData(event.currentTarget)
    if (!isPending) send(() => onSubmit(form)).catch(shownInPlace)
  }
  return (
    <form onSubmit={submit} className="min-w-full space-y-2">
      {children}
      <ErrorNotice error={error} />
      <Button type="submit" variant="primary" className="w-full" busy={isPending} onClickCapture={ignoreRepeatClick}>
        {submitLabel}
      </Button>
    </form>
  )
}

export function DecisionDialog({
  onSubmit,
  ...props
}: ComponentProps<typeof FormDialog> & Pick<DecisionFormProps, 'onSubmit'>): ReactNode {
  const { send, setWriting } = useDecision()
  return <FormDialog {...props} onOpenChange={setWriting} onSubmit={(form) => send(() => onSubmit(form))} />
}

/** A person's note, reason or reply, which `wordsIn` reads back. */
export function WordsField({
  label,
  hint,
  ...props
}: ComponentProps<'textarea'> & { label: string; hint?: string }): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <Textarea
          {...control}
          {...props}
          name="words"
          onKeyDown={submitOnControlEnter}
          className="field-sizing-content max-h-60 min-h-14"
        />
      )}
    </Field>
  )
}

export function wordsIn(form: FormData): string {
  return String(form.get('words')).trim()
}
