import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE } from 'js-yaml'
import { type Path, quoted } from './issues'

const PROSE_KEYS = new Set(['prompt', 'note', 'label'])

/** Indexes of the events for an entry's key and value. For a list's item they are the same. */
type Entry = { key: number; value: number }

/** Finds where in the text a path was written, from the parser's flat list of events. */
export class Outline {
  readonly #text: string
  readonly #events: Event[]
  /** For each event that begins a value, the index of the first event after that value. */
  readonly #ends: Int32Array
  readonly #aliasTargets = new Map<number, number>()
  readonly #entries = new Map<number, Map<string | number, Entry>>()

  constructor(text: string, events: Event[]) {
    this.#text = text
    this.#events = events
    this.#ends = new Int32Array(events.length)
    const open: number[] = []
    const anchors = new Map<string, number>()
    events.forEach((event, index) => {
      this.#ends[event.type === EVENT_ID.POP ? (open.pop() ?? 0) : index] = index + 1
      if (event.type === EVENT_ID.POP) return
      if (event.type !== EVENT_ID.SCALAR && event.type !== EVENT_ID.ALIAS) open.push(index)
      if (event.type === EVENT_ID.DOCUMENT || event.anchorStart < 0) return
      const name = text.slice(event.anchorStart, event.anchorEnd)
      if (event.type === EVENT_ID.ALIAS) this.#aliasTargets.set(index, anchors.get(name) ?? index)
      else anchors.set(name, index)
    })
  }

  /** Where the path's key or item begins. For a path that is not written, that of its closest parent. */
  offsetOf(path: Path): number {
    return this.#offset(this.#follow(path).entry.key)
  }

  /** An unquoted value just as it was typed: `1.10` and not `1.1`. */
  plainTextAt(path: Path): string | null {
    const { entry, isExact } = this.#follow(path)
    const event = this.#events[this.#target(entry.value)]
    const isPlain = isExact && event?.type === EVENT_ID.SCALAR && event.style === SCALAR_STYLE.PLAIN
    return isPlain ? getScalarValue(this.#text, event) : null
  }

  /** The parser keeps only the last of two equal keys, and ends `prompt: Fix bug #12` before the number. */
  reportDropped(
    report: (path: Path, message: string, offset: number) => void,
    index = 1,
    path: Path[number][] = [],
  ): void {
    const seen = new Set<string>()
    this.#forEachChild(index, (name, { key, value }) => {
      path.push(name)
      if (typeof name === 'string') {
        if (seen.has(name) && name !== '<<')
          report([...path], `The key ${quoted(name)} is given twice. Keep one.`, this.#offset(key))
        seen.add(name)
        if (PROSE_KEYS.has(name) && this.#isCutAtNumberSign(value))
          report(
            [...path],
            'YAML takes " #" for the start of a comment. Put the text in quotes, or a space after the "#".',
            this.#offset(key),
          )
      }
      if (this.#end(value) > value + 2) this.reportDropped(report, value, path)
      path.pop()
    })
  }

  #isCutAtNumberSign(index: number): boolean {
    const event = this.#events[index]
    if (event?.type !== EVENT_ID.SCALAR || event.style !== SCALAR_STYLE.PLAIN) return false
    return /^ #\d/.test(this.#text.slice(event.valueEnd, event.valueEnd + 3))
  }

  #end(index: number): number {
    return this.#ends[index] ?? this.#ends.length
  }

  #target(index: number): number {
    return this.#aliasTargets.get(index) ?? index
  }

  #offset(index: number): number {
    const event = this.#events[index]
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return 0
    if (event.type === EVENT_ID.ALIAS) return event.anchorStart - 1
    if (event.type !== EVENT_ID.SCALAR) return event.start
    if (event.valueStart < 0) return -1
    const isQuoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED
    return event.valueStart - (isQuoted ? 1 : 0)
  }

  #forEachChild(index: number, visit: (name: string | number, entry: Entry) => void): void {
    const type = this.#events[index]?.type
    if (type !== EVENT_ID.MAPPING && type !== EVENT_ID.SEQUENCE) return
    for (let key = index + 1, count = 0; key < this.#end(index) - 1; count++) {
      const value = type === EVENT_ID.MAPPING ? this.#end(key) : key
      const event = this.#events[this.#target(key)]
      const isNamed = type === EVENT_ID.MAPPING && event?.type === EVENT_ID.SCALAR
      visit(isNamed ? getScalarValue(this.#text, event) : count, { key, value })
      key = this.#end(value)
    }
  }

  #entriesOf(index: number): Map<string | number, Entry> {
    const known = this.#entries.get(index)
    if (known) return known
    const entries = new Map<string | number, Entry>()
    this.#entries.set(index, entries)
    const merged: number[] = []
    this.#forEachChild(index, (name, entry) => {
      const source = this.#target(entry.value)
      if (name !== '<<') entries.set(name, entry)
      else if (this.#events[source]?.type === EVENT_ID.MAPPING) merged.push(source)
      else this.#forEachChild(source, (_, { value }) => merged.push(this.#target(value)))
    })
    for (const source of merged)
      for (const [name, entry] of this.#entriesOf(source)) if (!entries.has(name)) entries.set(name, entry)
    return entries
  }

  #follow(path: Path): { entry: Entry; isExact: boolean } {
    let entry: Entry = { key: 1, value: 1 }
    for (const name of path) {
      const child = this.#entriesOf(this.#target(entry.value)).get(name)
      if (!child || this.#offset(child.key) < 0) return { entry, isExact: false }
      entry = child
    }
    return { entry, isExact: true }
  }
}
