import { type ReactNode, useId } from 'react'

export function PageHeader({
  title,
  about,
  children,
}: {
  title: ReactNode
  about?: ReactNode
  children?: ReactNode
}): ReactNode {
  return (
    <header className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-64 space-y-1">
        <h1 className="text-lg font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {about && <div className="text-muted">{about}</div>}
      </div>
      {children && <div className="flex flex-wrap gap-2">{children}</div>}
    </header>
  )
}

interface PanelProps {
  title: ReactNode
  /** Beside the title: a count or a state. */
  note?: ReactNode
  actions?: ReactNode
  children: ReactNode
}

/** Each child is a band, with a rule between. */
export function Panel({ title, note, actions, children }: PanelProps): ReactNode {
  const titleId = useId()
  return (
    <section aria-labelledby={titleId} className="min-w-0 divide-y rounded-lg border bg-panel">
      <div className="flex flex-wrap items-center justify-between gap-x-4 px-4 py-2">
        <div className="flex min-h-7 min-w-0 flex-wrap items-center gap-x-3">
          <h2 id={titleId} className="min-w-0 font-semibold">
            {title}
          </h2>
          {note}
        </div>
        {actions && <div className="-mx-2 flex flex-wrap gap-1">{actions}</div>}
      </div>
      {children}
    </section>
  )
}

/** Says what would be here, and what to do next. */
export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <div className="px-4 py-5 text-muted">{children}</div>
}

/** A main column and a narrow one, which goes below on a small screen. */
export function Columns({ aside, children }: { aside: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_21rem]">
      <div className="min-w-0 space-y-4">{children}</div>
      <div className="min-w-0 space-y-4">{aside}</div>
    </div>
  )
}

/** Rows with no value are left out. */
export function Facts({ rows }: { rows: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-[6.5rem_minmax(0,1fr)] gap-x-3 gap-y-1.5 px-4 py-3">
      {Object.entries(rows)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  )
}
