import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { schemaProblems, valueProblems } from '..'
import { times } from '../testing/programs'

describe('a schema', () => {
  const doubling = Object.fromEntries(
    times(40, (n) => [`d${n}`, n ? { anyOf: times(2, () => ({ $ref: `#/$defs/d${n - 1}` })) } : {}]),
  )

  it.each<[unknown, RegExp]>([
    [[], /must be an object/],
    [{ type: 'text' }, /^type: .*must be one of/],
    [{ required: 'a' }, /^required: .*type array/],
    [{ enum: [] }, /is empty/],
    [{ $schema: 'http://json-schema.org/draft-04/schema#' }, /draft-07, 2019-09 or 2020-12/],
    [{ items: { $ref: 'other.json' } }, /^items.\$ref: .*not local/],
    [{ $ref: '#/$defs/none' }, /leads to no schema/],
    [{ $ref: '#/parts/a', parts: { a: { type: 1 } } }, /^parts.a.type/],
    [{ $dynamicRef: '#a' }, /not supported/],
    [{ allOf: [{ $ref: '#' }] }, /form a circle/],
    [{ $defs: doubling }, /expand to more than/],
    [{ pattern: '(a)\\1' }, /linear time/],
    [{ patternProperties: { '(?=a)': {} } }, /linear time/],
    [{ pattern: `(${'ab'.repeat(400)}){1000}` }, /too slow/],
    [{ pattern: '(?i)a' }, /inline flag/],
    [{ pattern: '.{1000}'.repeat(3) }, /too slow/],
    [{ anyOf: times(200, (n) => ({ pattern: `${n}.{1000}` })) }, /too many different or large patterns/],
    [{ anyOf: times(2000, () => true) }, /2000 parts/],
    [{ title: 't'.repeat(300_000) }, /256 KiB/],
  ])('is refused in case %#', (schema, expected) => {
    expect(schemaProblems(schema)).toEqual([expect.stringMatching(expected)])
  })

  it('can always be run once it is accepted', () => {
    const keywords =
      'type enum const items prefixItems properties required anyOf not if then $ref $defs $id id $anchor $async nullable pattern minimum contains dependencies unevaluatedProperties format discriminator'
    const { schema } = fc.letrec((tie) => ({
      schema: fc.dictionary(fc.constantFrom(...keywords.split(' ')), tie('value'), { maxKeys: 3 }),
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom<unknown>(true, false, 1, 'null', 'string', 'a', '#', '#a', '#/$defs/type', ['a']),
        tie('schema'),
        fc.tuple(tie('schema')),
      ),
    }))
    fc.assert(
      fc.property(schema, fc.jsonValue({ maxDepth: 2 }), (candidate, value) => {
        fc.pre(schemaProblems(candidate).length === 0)
        expect(valueProblems(candidate as object, value).join()).not.toMatch(/cannot be|too much work/)
      }),
      { seed: 1, numRuns: 200 },
    )
  })
})

describe('a value', () => {
  it('gets each mismatch with its path', () => {
    const schema = {
      required: ['ok', 'constructor'],
      additionalProperties: false,
      properties: { ok: { type: 'boolean' }, tags: { items: { enum: ['a'] } } },
    }
    expect(valueProblems(schema, { ok: 'yes', tags: ['a', 'b'], extra: 1 })).toEqual([
      'The value must have the field "constructor".',
      'The value must not have the field "extra".',
      'ok must be of type boolean, not "yes".',
      'tags[1] must be one of ["a"], not "b".',
    ])
  })

  it.each<[object, unknown, unknown]>([
    [{ $schema: 'http://json-schema.org/draft-07/schema#', items: [{ type: 'string' }] }, ['a', 1], [1]],
    [{ $schema: 'https://json-schema.org/draft/2019-09/schema', dependentRequired: { a: ['b'] } }, { b: 1 }, { a: 1 }],
    [{ $schema: 'https://json-schema.org/draft/2020-12/schema', prefixItems: [{ type: 'string' }] }, ['a', 1], [1]],
    [{ items: [{ type: 'string' }] }, ['a'], [1]],
    [{ type: 'array', items: { $ref: '#' } }, [[[]]], [[1]]],
    [{ $ref: '#name', $defs: { 'a/b': { $anchor: 'name', type: 'string' } } }, 'a', 1],
    [{ $async: true, type: 'string' }, 'a', 1],
    [{ const: { valueOf: 1, b: 2 } }, { b: 2, valueOf: 1 }, { valueOf: 2, b: 2 }],
    [
      { uniqueItems: true },
      [1, '1', { a: 1 }],
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
    ],
    [
      { properties: { a: { pattern: '^\\u00e9\\p{L}$' }, b: { pattern: '\\d' } } },
      { a: 'éß', b: 'x1' },
      { a: 'éß', b: 'x' },
    ],
    [{ pattern: '^(a+)+$' }, 'aaa', `${'a'.repeat(10_000)}!`],
  ])('is judged by %j', (schema, good, bad) => {
    expect(valueProblems(schema, good)).toEqual([])
    expect(valueProblems(schema, bad)).toEqual([expect.stringContaining(' must ')])
  })

  it('gets a short list, however much is wrong', () => {
    const schema = { items: { $ref: '#/$defs/text' }, $defs: { text: { type: 'string' } } }
    expect(
      valueProblems(
        schema,
        times(30, () => 1),
      ).slice(20),
    ).toEqual(['There are 10 more.'])
    expect(
      valueProblems(
        schema,
        times(130_000, () => 1),
      ),
    ).toEqual(['[0] must be of type string, not 1.'])
  })

  it('passes at the size limit with unique items', () => {
    expect(
      valueProblems(
        { uniqueItems: true },
        times(22_000, (a) => ({ a })),
      ),
    ).toEqual([])
  })

  it('fails, and does not hang, where the work doubles with each level', () => {
    const schema = { anyOf: times(2, () => ({ type: 'array', items: { $ref: '#' } })) }
    const nested = (depth: number) => JSON.parse(`${'['.repeat(depth)}1${']'.repeat(depth)}`)
    expect(valueProblems(schema, nested(60))).toEqual([expect.stringContaining('too much work')])
    expect(valueProblems(schema, nested(10_000))).toEqual([expect.stringContaining('64 levels')])
  })
})
