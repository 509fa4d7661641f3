import type { z } from 'zod'
import type { Condition, NodeDefinition } from '../definition'
import { laneWrites } from '../step'
import type { Sound } from './conform'
import type { conditionFormat, fragmentFormat, ProgramDefaults } from './format'
import type { Path, Report } from './issues'
import { schemaChecker } from './schema/problems'
import { distinct, stepSpec } from './steps'

/** An id, and where it was written. The path is null for what a run already holds. */
export type Reference = { id: string; path: Path | null }

/** A node as far as it could be read, with its references to others. */
export type Entry = {
  /** Its id is empty if none could be read. */
  node: NodeDefinition
  path: Path | null
  dependsOn: Reference[]
  members: Reference[]
  /** The steps that it is blind to, or independent of. */
  keptApartFrom: Reference[]
  condition: { value: Condition; path: Path } | null
  /** The fields that are already reported as wrong, so that nothing more is concluded from them. */
  wrongFields: string[]
}

export type WrittenNodes = Sound<z.output<typeof fragmentFormat>>

export function references(ids: (string | null)[] | null | undefined, at: Path | null): Reference[] {
  return (ids ?? []).flatMap((id, index) => (id === null ? [] : [{ id, path: at && [...at, index] }]))
}

export function entryOf(node: NodeDefinition, path: Path | null, parts: Partial<Entry>): Entry {
  return { node, path, dependsOn: [], members: [], keptApartFrom: [], condition: null, wrongFields: [], ...parts }
}

const NO_PROMPT = { prompt: '', takesDefaultChecks: false }

/** Steps in the order written, then gates, then loops. */
export function entriesOf(written: WrittenNodes, stepsPath: Path, defaults: ProgramDefaults, report: Report): Entry[] {
  const problemsOf = schemaChecker()
  const steps = each(written.steps, stepsPath, (step, path) => {
    const spec = stepSpec(step, defaults, (field, message) => report([...path, ...field], message))
    const problems = step.answer ? problemsOf(step.answer) : []
    for (const problem of problems) report([...path, 'answer', ...problem.path], problem.message)
    const takesDefaultChecks = laneWrites(spec.lane) && step.evidence === undefined
    const node = { id: step.id ?? '', dependsOn: distinct(step.dependsOn), prompt: step.prompt ?? '' }
    const wrongFields = Object.entries(step).flatMap(([field, value]) => (value === null ? [field] : []))
    return entryOf({ ...node, kind: 'step', spec, takesDefaultChecks }, path, {
      dependsOn: references(step.dependsOn, [...path, 'dependsOn']),
      keptApartFrom: [
        ...references(step.blindTo, [...path, 'blindTo']),
        ...references(step.route?.independentOf, [...path, 'route', 'independentOf']),
      ],
      wrongFields: problems.length > 0 ? [...wrongFields, 'answer'] : wrongFields,
    })
  })
  const gates = each(written.gates, ['gates'], (gate, path) => {
    const condition = conditionOf(gate.when, [...path, 'when'], report)
    const spec = { when: condition?.value ?? null, note: gate.note?.trim() || null }
    return entryOf({ id: gate.id ?? '', dependsOn: distinct(gate.dependsOn), kind: 'gate', spec, ...NO_PROMPT }, path, {
      dependsOn: references(gate.dependsOn, [...path, 'dependsOn']),
      condition,
    })
  })
  const loops = each(written.loops, ['loops'], (loop, path) => {
    const condition = conditionOf(loop.until, [...path, 'until'], report)
    // What is missing has been reported, so a node with these stand-ins is never handed out.
    const until = condition?.value ?? { step: '', evidence: 'passed' }
    const spec = { steps: distinct(loop.steps), until, maxRounds: loop.maxRounds ?? 0 }
    return entryOf({ id: loop.id ?? '', dependsOn: [], kind: 'loop', spec, ...NO_PROMPT }, path, {
      members: references(loop.steps, [...path, 'steps']),
      condition,
      wrongFields: loop.steps ? [] : ['steps'],
    })
  })
  return [...steps, ...gates, ...loops]
}

function each<Item>(
  items: (Item | null)[] | null | undefined,
  at: Path,
  read: (item: Item, path: Path) => Entry,
): Entry[] {
  return (items ?? []).flatMap((item, index) => (item === null ? [] : [read(item, [...at, index])]))
}

function conditionOf(
  written: Sound<z.output<typeof conditionFormat>> | null | undefined,
  path: Path,
  report: Report,
): Entry['condition'] {
  if (!written) return null
  const { step, field, equals, evidence } = written
  const readsEvidence = evidence !== undefined
  if (readsEvidence ? field !== undefined || equals !== undefined : field === undefined) {
    report(path, 'A condition is either {step, field, equals} or {step, evidence: "passed"}. Use one of the two.')
    return null
  }
  if (!step) return null
  if (evidence) return { value: { step, evidence }, path }
  return typeof field === 'string' ? { value: { step, field, equals: equals ?? true }, path } : null
}
