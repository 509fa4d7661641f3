import { cva, type VariantProps } from 'class-variance-authority'
import { LoaderCircle } from 'lucide-react'
import Link from 'next/link'
import type { ComponentProps, ReactNode } from 'react'
import { cn } from './class-names'

const styles = cva(
  'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors disabled:opacity-50',
  {
    variants: {
      variant: {
        primary: 'bg-ink text-panel hover:bg-ink/85',
        outline: 'border border-edge bg-panel text-ink hover:bg-wash',
        ghost: 'text-muted hover:bg-wash hover:text-ink',
        danger: 'bg-bad text-panel hover:bg-bad/90',
      },
      size: { normal: 'h-8 px-3', small: 'h-7 px-2 text-xs', icon: 'size-7' },
    },
    defaultVariants: { variant: 'outline', size: 'normal' },
  },
)

type Look = VariantProps<typeof styles>

/** A busy button ignores presses but is not disabled, so that it keeps the keyboard's focus. */
export function Button({
  variant,
  size,
  busy,
  className,
  children,
  onClick,
  ...props
}: ComponentProps<'button'> & Look & { busy?: boolean }): ReactNode {
  return (
    <button
      type="button"
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      className={cn(styles({ variant, size }), busy && '[&>svg+svg]:hidden', className)}
      {...props}
    >
      {busy && <LoaderCircle className="motion-safe:animate-spin" />}
      {children}
    </button>
  )
}

export function ButtonLink({ variant, size, className, ...props }: ComponentProps<typeof Link> & Look): ReactNode {
  return <Link className={cn(styles({ variant, size }), className)} {...props} />
}
