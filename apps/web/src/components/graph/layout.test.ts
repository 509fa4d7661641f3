import fc from 'fast-check'
import { expect, test } from 'vitest'
import { type Box, layOut } from './layout'
import type { ShapeNode } from './shape'

const step = (id: string, dependsOn: string[] = [], more: Partial<ShapeNode> = {}): ShapeNode => ({
  id,
  kind: 'step',
  dependsOn,
  phase: null,
  loopId: null,
  ...more,
})
const range = (count: number) => Array.from({ length: count }, (_, index) => index)
const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height

/** Each entry is a step, or a loop of two, that depends on some of the entries before it. */
const programs = fc
  .array(
    fc.record({
      after: fc.array(fc.nat(), { maxLength: 3 }),
      phase: fc.constantFrom(null, 'a', 'b'),
      isLoop: fc.boolean(),
    }),
    {
      minLength: 1,
      maxLength: 15,
      size: 'max',
    },
  )
  .map((entries) =>
    entries.flatMap(({ after, phase, isLoop }, index) => {
      const [id, dependsOn] = [`n${index}`, index === 0 ? [] : [...new Set(after.map((one) => `n${one % index}`))]]
      if (!isLoop) return step(id, dependsOn, { phase })
      return [
        step(id, [], { kind: 'loop' }),
        step(`${id}-a`, dependsOn, { loopId: id, phase }),
        step(`${id}-b`, [`${id}-a`], { loopId: id, phase: 'a' }),
      ]
    }),
  )

test('every step is drawn below what it depends on, clear of the others, and in no frame but its own', () => {
  fc.assert(
    fc.property(programs, (nodes) => {
      const { boxes } = layOut(nodes)
      const boxOf = (id: string) => boxes.find(({ part }) => part.id === id) as Box
      for (const { id, dependsOn, phase, loopId } of nodes.filter(({ kind }) => kind === 'step')) {
        const box = boxOf(id)
        for (const before of dependsOn.map(boxOf)) expect(before.y + before.height).toBeLessThan(box.y)
        const around = boxes.flatMap((other) =>
          other !== box && other.part.kind !== 'fan' && overlap(box, other) ? other.part : [],
        )
        expect(around.map((part) => (part.kind === 'phase' ? part.phase : part.id)).sort()).toEqual(
          [phase, loopId].filter(Boolean).sort(),
        )
      }
    }),
    { seed: 1, numRuns: 40 },
  )
})

test.each([
  ['fan', range(500).map((index) => step(`s${index}`, index ? ['s0'] : []))],
  ['chain', range(500).map((index) => step(`s${index}`, index ? [`s${index - 1}`] : []))],
])('a %s of 500 is nearer a square than a line', (_, nodes) => {
  const { width, height } = layOut(nodes)
  expect(Math.max(width / height, height / width)).toBeLessThan(2)
})

test('a chain of 200 whose every step also needs the first keeps its order and its links', () => {
  const nodes = range(200).map((index) => step(index ? `s${index}` : 'constructor', index ? ['constructor'] : []))
  for (const [index, node] of nodes.entries()) if (index > 1) node.dependsOn.push(`s${index - 1}`)
  const { boxes, edges } = layOut(nodes)
  expect(boxes.toSorted((a, b) => a.y - b.y).map(({ part }) => part.id)).toEqual(nodes.map(({ id }) => id))
  expect(edges).toHaveLength(397)
})
