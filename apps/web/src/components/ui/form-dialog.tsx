import { Dialog } from 'radix-ui'
import { type FormEvent, type ReactNode, useState } from 'react'
import { Button } from './button'
import { ErrorNotice } from './loaded'

interface FormDialogProps {
  trigger: ReactNode
  title: string
  about: string
  submitLabel: string
  isDestructive?: boolean
  /** The dialog closes when this resolves, and shows the error if it rejects. */
  onSubmit(form: FormData): Promise<unknown>
  children?: ReactNode
}

export function FormDialog({
  trigger,
  title,
  about,
  submitLabel,
  isDestructive,
  onSubmit,
  children,
}: FormDialogProps): ReactNode {
  const [state, setState] = useState<'closed' | 'open' | 'sending' | Error>('closed')

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    // React would pass the event on to a form that holds the trigger.
    event.stopPropagation()
    setState('sending')
    onSubmit(new FormData(event.currentTarget)).then(() => setState('closed'), setState)
  }

  return (
    <Dialog.Root open={state !== 'closed'} onOpenChange={(isOpen) => setState(isOpen ? 'open' : 'closed')}>
      <Dialog.Trigger asChild>{trigger}</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 overflow-y-auto bg-veil p-4">
          <Dialog.Content className="mx-auto mt-[12vh] max-w-md rounded-lg border bg-panel p-5 shadow-xl outline-none">
            <form onSubmit={submit} className="space-y-4">
              <div className="space-y-1">
                <Dialog.Title className="text-base font-semibold">{title}</Dialog.Title>
                <Dialog.Description className="text-muted">{about}</Dialog.Description>
              </div>
              {children}
              {state instanceof Error && <ErrorNotice error={state} />}
              <div className="flex justify-end gap-2">
                <Dialog.Close asChild>
                  <Button>Close</Button>
                </Dialog.Close>
                <Button type="submit" variant={isDestructive ? 'danger' : 'primary'} busy={state === 'sending'}>
                  {submitLabel}
                </Button>
              </div>
            </form>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
