import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Evidence } from '@paceline/engine/rules'
import { expect, test } from 'vitest'
import { check } from '../testing/rig'
import { createSandbox } from '../testing/sandbox'
import { findConcerns, takeSurvey } from './concerns'

const cases = (...names: string[]) => names.map((name) => `  it('${name}', () => {})\n`).join('')
const manifest = (scripts = {}, version = '1') =>
  JSON.stringify({ version, scripts: { test: 'npm run unit', unit: 'node ./run.js', lint: 'biome', ...scripts } })
const project = {
  'src/a.test.ts': cases('one', 'two'),
  'tests/test_b.py': 'def test_one(): pass\n@pytest.mark.skip\ndef test_two(): pass\n',
  'src/latest.ts': cases('not a test file'),
  'package.json': manifest(),
}

/** In `edits`, null deletes. */
async function concernsAfter(edits: Record<string, string | null>, evidence: Evidence[] = []) {
  const { workspace, write } = createSandbox()
  for (const [path, text] of Object.entries(project)) write(path, text)
  const survey = await takeSurvey(workspace, Object.keys(project))
  for (const [path, text] of Object.entries(edits)) {
    if (text === null) rmSync(join(workspace, path))
    else write(path, text)
  }
  return findConcerns(workspace, survey, Object.keys(edits), evidence)
}

test.each([
  [{ 'tests/test_b.py': null }, ['It deleted 1 test file: tests/test_b.py.']],
  [{ 'src/a.test.ts': cases('one') }, ['It removed 1 test case from src/a.test.ts.']],
  [{ 'src/a.test.ts': `${cases('one')}it.only('two')` }, ['It added 1 skip or only marker to src/a.test.ts.']],
  [{ 'c_test.go': 'func TestC(t *testing.T) {\n\tt.Skip()\n}' }, ['It added 1 skip or only marker to c_test.go.']],
  [{ 'src/a.test.ts': cases('one', 'two', 'three'), 'src/latest.ts': null }, []],
  [{ 'src/a.test.ts': null, 'src/renamed.test.ts': cases('one', 'two') }, []],
  [{ 'src/a.test.ts': cases('one'), 'src/b.test.ts': cases('two') }, []],
  [{ 'tests/test_b.py': `# A note\n${project['tests/test_b.py']}` }, []],
])('after %j: %j', async (edits, concerns) => {
  expect(await concernsAfter(edits)).toEqual(concerns)
})

test.each([
  ['CI=1 sh "./check.sh" > log', { 'check.sh': '', log: '' }, 'check.sh'],
  ['npm test', { 'package.json': manifest({ unit: 'true' }) }, 'the script "unit" in package.json'],
  ['npm test', { 'package.json': manifest({ pretest: 'rm -r tests' }) }, 'the script "pretest" in package.json'],
  ['npm run -s unit', { 'run.js': '' }, 'run.js'],
  ['test -f out && make check', { Makefile: '', out: '' }, 'Makefile'],
  ['npm test', { 'package.json': manifest({ lint: 'true' }, '2'), Makefile: '' }, null],
  ['grep -q hello hello.txt', { 'hello.txt': 'hello' }, null],
])('`%s` after %j relies on %s', async (cmd, edits, input) => {
  const concerns = input ? [`It changed ${input}, which the check \`${cmd}\` relies on.`] : []
  expect(await concernsAfter(edits, [check(cmd)])).toEqual(concerns)
})

test('a changed schema is a concern, and its data is not', async () => {
  const evidence = { type: 'schema', file: 'data.json', schema: 'shape.json', format: 'json', timeoutSec: 1 } as const
  expect(await concernsAfter({ 'data.json': '{}', 'shape.json': '{}' }, [evidence])).toEqual([
    expect.stringMatching(/^It changed shape.json, which/),
  ])
})
