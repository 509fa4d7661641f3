export interface Span {
  startMs: number
  endMs: number
}

export interface TimeAxis {
  /** From 0 to 1, for a time within a span. */
  at(ms: number): number
  /** The idle stretches that were cut short. */
  breaks: Span[]
}

const SHORTEST_BREAK_MS = 60_000
const BREAK_SHARE = 0.04

/** A night at a gate would squeeze the work to nothing, so long idle stretches are cut short. `spans` is by start. */
export function timeAxis(spans: Span[]): TimeAxis {
  const firstMs = spans[0]?.startMs ?? 0
  let lastMs = firstMs
  const gaps: Span[] = []
  for (const { startMs, endMs } of spans) {
    if (startMs - lastMs >= SHORTEST_BREAK_MS) gaps.push({ startMs: lastMs, endMs: startMs })
    lastMs = Math.max(lastMs, endMs)
  }
  const lengthOf = (some: Span[]): number => some.reduce((sum, { startMs, endMs }) => sum + endMs - startMs, 0)
  const keptMs = (lastMs - firstMs - lengthOf(gaps)) * BREAK_SHARE
  const breaks = gaps.filter(({ startMs, endMs }) => endMs - startMs > 2 * keptMs)
  function offsetMs(ms: number): number {
    const passed = breaks.filter(({ endMs }) => endMs <= ms)
    return ms - firstMs - lengthOf(passed) + passed.length * keptMs
  }
  const wholeMs = offsetMs(lastMs) || 1
  return { at: (ms) => offsetMs(ms) / wholeMs, breaks }
}

/** As few rows as hold the spans with none overlapping. `spans` is by start. */
export function intoRows<One extends Span>(spans: One[]): One[][] {
  const rows: One[][] = []
  for (const span of spans) {
    const free = rows.find((row) => (row.at(-1)?.endMs ?? 0) <= span.startMs)
    if (free) free.push(span)
    else rows.push([span])
  }
  return rows
}
