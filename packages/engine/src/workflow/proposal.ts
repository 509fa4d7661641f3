const FRAGMENT_KEYS = ['steps', 'gates', 'loops', 'blocks']

/** The steps that an answer proposes, without whatever else it says. Null if it proposes none. */
export function fragmentIn(answer: unknown): object | null {
  const fragment = Array.isArray(answer)
    ? { steps: answer }
    : Object.fromEntries(Object.entries(Object(answer)).filter(([key]) => FRAGMENT_KEYS.includes(key)))
  return Array.isArray(fragment.steps) && fragment.steps.some((step) => Object(step).prompt) ? fragment : null
}
