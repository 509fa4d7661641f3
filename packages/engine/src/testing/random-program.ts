import { nodesOf, okAnswer } from './driven-run'

export interface Dice {
  below(count: number): number
  chance(share: number): boolean
  among<Item>(items: readonly Item[]): Item
}

/** Throws numbers from a list that the property test has drawn, so a seed replays a whole run. */
export function diceFrom(numbers: Iterator<number>): Dice {
  const below = (count: number) => numbers.next().value % count
  return { below, chance: (share) => below(1000) < share * 1000, among: (items) => items[below(items.length)] as never }
}

/** A valid program of steps, gates and loops, not listed in the order that they can run. */
export function randomProgram(dice: Dice, prefix = '') {
  const [steps, gates, loops] = [[], [], []] as [object[], object[], object[]]
  const earlier: string[] = []
  const someEarlier = () => earlier.filter(() => dice.chance(0.35))
  const step = (id: string, dependsOn: string[], more = {}) => {
    const work = {
      id,
      dependsOn,
      answer: okAnswer,
      retry: dice.below(2),
      evidence: [{ type: 'command', cmd: 'check' }],
      ...more,
    }
    steps.splice(dice.below(steps.length + 1), 0, work)
  }
  const conditionOn = (id: string) => (dice.chance(0.5) ? { step: id, field: 'ok' } : { step: id, evidence: 'passed' })

  for (let index = 0, count = 1 + dice.below(7); index < count; index++) {
    const id = `${prefix}n${index}`
    const kind = dice.among(['step', 'step', 'outward', 'gate', 'loop'])
    if (kind === 'gate') {
      step(`${id}-guarded`, someEarlier())
      gates.push({
        id,
        dependsOn: [`${id}-guarded`, ...someEarlier()],
        ...(dice.chance(0.5) && { when: conditionOn(`${id}-guarded`) }),
      })
    } else if (kind === 'loop') {
      step(`${id}-first`, someEarlier(), { lane: 'build' })
      step(`${id}-second`, dice.chance(0.7) ? [`${id}-first`] : [], dice.chance(0.2) ? { deliverable: 'outward' } : {})
      loops.push({
        id,
        steps: [`${id}-first`, `${id}-second`],
        until: conditionOn(`${id}-second`),
        maxRounds: 1 + dice.below(3),
      })
    } else step(id, someEarlier(), kind === 'outward' ? { deliverable: 'outward' } : {})
    earlier.push(id)
  }
  return nodesOf({ steps, gates, loops })
}
