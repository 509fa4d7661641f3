import { ChevronDown } from 'lucide-react'
import { type ComponentProps, type KeyboardEvent, type ReactNode, useId } from 'react'
import { cn } from './class-names'

// Under 16 px, a phone zooms in on a field that takes the focus.
const CONTROL =
  'w-full min-w-0 rounded-md border border-edge bg-panel px-2.5 text-base placeholder:text-muted md:text-sm'

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return <input autoComplete="off" className={cn(CONTROL, 'h-8', className)} {...props} />
}

export function Textarea({ className, ...props }: ComponentProps<'textarea'>): ReactNode {
  return <textarea className={cn(CONTROL, 'block py-2', className)} {...props} />
}

export function submitOnControlEnter({
  key,
  metaKey,
  ctrlKey,
  currentTarget,
}: KeyboardEvent<HTMLTextAreaElement>): void {
  if (key === 'Enter' && (metaKey || ctrlKey)) currentTarget.form?.requestSubmit()
}

export function Select({ className, ...props }: ComponentProps<'select'>): ReactNode {
  return (
    <div className={cn('relative min-w-0', className)}>
      <select className={cn(CONTROL, 'h-8 appearance-none truncate pr-7')} {...props} />
      <ChevronDown className="pointer-events-none absolute top-[9px] right-2 text-muted" />
    </div>
  )
}

interface FieldProps {
  label: string
  hint?: ReactNode
  children: (control: { id: string; 'aria-describedby': string }) => ReactNode
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId()
  return (
    <div className="min-w-0 space-y-1.5">
      <label htmlFor={id} className="block font-medium">
        {label}
      </label>
      {children({ id, 'aria-describedby': `${id}-hint` })}
      <div id={`${id}-hint`} className="text-xs text-muted wrap-anywhere empty:hidden">
        {hint}
      </div>
    </div>
  )
}

/** A checkbox or a radio button, with its words. */
export function Choice({
  label,
  hint,
  className,
  ...props
}: ComponentProps<'input'> & { label: string; hint: string }): ReactNode {
  return (
    <label className={cn('flex cursor-pointer items-start gap-2.5', className)}>
      <input type="checkbox" className="mt-[3px] size-3.5 shrink-0 accent-ink" {...props} />
      <span>
        <span className="block font-medium">{label}</span> <span className="block text-xs text-muted">{hint}</span>
      </span>
    </label>
  )
}
