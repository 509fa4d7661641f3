import type { Lane } from '@paceline/engine/rules'
import type { SampleProject } from './projects'

export interface DemoTask {
  project: SampleProject
  lane: Lane
  /** The prompt's first line. */
  goal: string
  /** What the simulated agent does: `echo:` directives, without that prefix. */
  script: string[]
  check?: string
}

const text = (...lines: string[]): string => lines.join('\\n')

function writeTest(module: string, name: string, behaviour: string, call: string, expected: string): string {
  return `write test/${module}.test.js ${text(
    "import assert from 'node:assert/strict'",
    "import { test } from 'node:test'",
    `import { ${name} } from '../src/${module}.js'`,
    '',
    `test('${behaviour}', () => assert.equal(${name}(${call}), ${expected}))`,
  )}`
}

const writeShipping = (comparison: string): string =>
  `write src/shipping.js export const shippingCents = (totalCents) => (totalCents ${comparison} 5000 ? 0 : 495)`

const MANUAL_PAGES = `getting-started catalogue search cart discounts shipping taxes checkout payments receipts
  refunds accounts stock reports webhooks troubleshooting`.split(/\s+/)

const writeManualPage = (page: string): string[] => [
  `say Next is the ${page} page. Checking the style guide first.`,
  'sleep 4',
  'run cat style.md',
  'sleep 5',
  `write manual/${page}.md ${text(`# ${page}`, '', 'A simulated page, written for the Paceline demo.')}`,
  'sleep 6',
]

export const DEMO_TASKS: DemoTask[] = [
  {
    project: 'sample-shop',
    lane: 'build',
    goal: 'Format prices as dollars and cents, with a test',
    check: 'node --test',
    script: [
      'say I will look at how prices are stored first.',
      'run cat src/cart.js',
      'sleep 1',
      "write src/price.js export const formatPrice = (cents) => '$' + (cents / 100).toFixed(2)",
      writeTest('price', 'formatPrice', 'shows two decimals', '1250', "'$12.50'"),
      'say Added `formatPrice` in `src/price.js`, with a test. Prices stay in whole cents until they are shown.',
    ],
  },
  {
    project: 'sample-shop',
    lane: 'build',
    goal: 'Make shipping free for orders of $50 or more',
    check: 'node --test',
    script: [
      writeTest('shipping', 'shippingCents', 'is free at exactly $50', '5000', '0'),
      `try 1 ${writeShipping('>')}`,
      'try 1 say Added `shippingCents`. Shipping is now free above $50.',
      'try 2 say The check failed on an order of exactly $50: the comparison leaves the boundary out.',
      `try 2 ${writeShipping('>=')}`,
      'try 2 say Changed `>` to `>=` in `src/shipping.js`, so that an order of exactly $50 ships free.',
      'sleep 1',
    ],
  },
  {
    project: 'sample-shop',
    lane: 'build',
    goal: 'Reject a negative quantity in the cart',
    script: [
      'run cat src/cart.js',
      'say Done. The cart now rejects negative quantities, and I have committed the change.',
    ],
  },
  {
    project: 'sample-shop',
    lane: 'chore',
    goal: 'Start a changelog',
    script: [
      'try 1 fail provider The model API is overloaded (simulated).',
      `write CHANGELOG.md ${text('# Changelog', '', '- Prices are shown as dollars and cents.', '- Orders of $50 or more ship free.')}`,
      'say Added `CHANGELOG.md` with the two latest changes.',
    ],
  },
  {
    project: 'sample-shop',
    lane: 'analyze',
    goal: 'Can rounding errors creep into a cart total?',
    script: [
      'run cat src/cart.js',
      'sleep 1',
      `say ${text(
        '**Not while prices and quantities are whole numbers.** `totalCents` only multiplies and adds cents, which is exact.',
        '',
        'Two changes would alter that:',
        '',
        '- selling by weight, which makes `quantity` a fraction;',
        '- a percentage discount, which needs a rule for half a cent.',
      )}`,
    ],
  },
  {
    project: 'sample-docs',
    lane: 'build',
    goal: "Draft the shop's manual, one page for each topic",
    check: 'test -s manual/troubleshooting.md',
    script: [...MANUAL_PAGES.flatMap(writeManualPage), `say Drafted ${MANUAL_PAGES.length} pages in \`manual/\`.`],
  },
]

export function promptOf({ goal, script }: Pick<DemoTask, 'goal' | 'script'>): string {
  const preface = 'This is a demo task. The simulated agent follows these lines:'
  return [goal, '', preface, ...script.map((directive) => `echo:${directive}`)].join('\n')
}
