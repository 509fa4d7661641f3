// The simulated agent: a real process that does what the `echo:` lines of its prompt say. See docs/providers.md.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { text as readAll } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { answerSchemaIn, simulatedAnswer } from './echo-answer.mjs'

/** @type {{ pool: string, stateDir: string, step: string, lane: string, model: string | null, resumeSessionId: string | null, paths: string[] }} */
const { pool, stateDir, step, lane, model, resumeSessionId, paths } = JSON.parse(process.argv[2] ?? '')
const prompt = await readAll(process.stdin)
const round = Number(prompt.match(/^- Round: (\d+) of \d+/m)?.[1])
const script = [...prompt.matchAll(/^[ \t]*echo:([a-z].*)$/gim)].map((match) => (match[1] ?? '').trim())

/** @type {{ response: string | null, failure: object | null, refusedTools: string[] }} */
const result = { response: null, failure: null, refusedTools: [] }
let lingers = false
let calls = 0
let answer = ''

/** @param {object} event */
function emit(event) {
  process.stdout.write(`${JSON.stringify(event)}\n`)
}

/** @param {string} text @returns {[string, string]} */
function splitWord(text) {
  const [word = ''] = text.split(/\s/, 1)
  return [word, text.slice(word.length).trimStart()]
}

/** @param {string} text */
function toNumber(text) {
  if (text === '' || !(Number(text) >= 0)) throw new Error(`"${text}" is not a number`)
  return Number(text)
}

/** @param {string | undefined} when An ISO time, or `+SECONDS` from now. */
function toTime(when) {
  if (!when) return null
  return new Date(when.startsWith('+') ? Date.now() + toNumber(when) * 1000 : when).toISOString()
}

/** @param {string} tool @param {string} input @param {() => Promise<{ output: string, failed: boolean }>} work */
async function callTool(tool, input, work) {
  const callId = `call-${++calls}`
  emit({ type: 'tool-call', callId, tool, input })
  emit({ type: 'tool-result', callId, ...(await work()) })
}

/** @param {string} file @param {string} content @param {'w' | 'a'} flag */
function save(file, content, flag) {
  return callTool('write', file, async () => {
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, content, { flag })
    return { output: `Wrote ${Buffer.byteLength(content)} bytes.`, failed: false }
  })
}

/** @param {string} text */
const toLines = (text) => text.replaceAll('\\n', '\n')

/** @param {'w' | 'a'} flag @returns {(args: string) => Promise<void>} */
const saveLine = (flag) => (args) => {
  const [file, text] = splitWord(args)
  return save(file, `${toLines(text)}\n`, flag)
}

const forever = () => sleep(2 ** 31 - 1)

/** @type {Record<string, (args: string) => unknown>} */
const directives = {
  say(text) {
    result.response = toLines(text)
    if (text) emit({ type: 'text', text: result.response })
  },
  answer(json) {
    answer = json
  },
  write: saveLine('w'),
  append: saveLine('a'),
  'save-prompt': (file) => save(file, prompt, 'w'),
  run: (command) =>
    callTool('shell', command, async () => {
      const child = spawn(command, { shell: true, stdio: ['ignore', 'pipe', 'pipe'] })
      const [out, errors, [code]] = await Promise.all([
        readAll(child.stdout),
        readAll(child.stderr),
        once(child, 'close'),
      ])
      return { output: out + errors, failed: code !== 0 }
    }),
  sleep: (seconds) => sleep(toNumber(seconds) * 1000),
  async 'wait-for'(file) {
    while (!fs.existsSync(file)) await sleep(25)
  },
  fail(args) {
    const [kind, rest] = splitWord(args)
    const retrySeconds = rest.match(/\bretry=(\S+)/)?.[1]
    result.failure = {
      kind: kind.toLowerCase(),
      message: rest.replace(/\b(resets|retry)=\S+/g, '').trim() || `A simulated ${kind} failure.`,
      resetsAt: toTime(rest.match(/\bresets=(\S+)/)?.[1]),
      retryAfterMs: retrySeconds ? toNumber(retrySeconds) * 1000 : null,
    }
  },
  refuse(tool) {
    result.refusedTools.push(tool)
    return callTool(tool, '', async () => ({ output: `Permission to use ${tool} was refused.`, failed: true }))
  },
  reading(args) {
    const [minutes = '', usedPct = '', resets] = args.split(/\s+/)
    const window = { minutes: toNumber(minutes), usedPct: toNumber(usedPct), resetsAt: toTime(resets) }
    emit({ type: 'reading', windows: [window] })
  },
  'paid-use': (resets) => emit({ type: 'paid-use', resetsAt: toTime(resets) }),
  exit(code) {
    process.exitCode = toNumber(code)
  },
  async crash(args) {
    const [code, message] = splitWord(args)
    fs.writeSync(2, `${message || 'A simulated crash.'}\n`)
    await new Promise((flushed) => process.stdout.write('', flushed))
    process.exit(toNumber(code || '1'))
  },
  linger() {
    lingers = true
  },
  hang: forever,
  on(args) {
    const [name, directive] = splitWord(args)
    return name.toLowerCase().replace(/^echo:/, '') === pool && perform(directive)
  },
  try(args) {
    const [number, directive] = splitWord(args)
    return toNumber(number) === tryNumber && perform(directive)
  },
  round(args) {
    const [number, directive] = splitWord(args)
    return toNumber(number) === round && perform(directive)
  },
}

/** @param {string} line */
function perform(line) {
  const [verb, args] = splitWord(line)
  const directive = new Map(Object.entries(directives)).get(verb.toLowerCase())
  if (!directive) throw new Error(`there is no such directive. Use one of: ${Object.keys(directives).join(', ')}`)
  return directive(args)
}

/** How often this step has started, on any pool. Each start adds a byte to its tally. */
function countTry() {
  const tally = path.join(stateDir, 'tries', encodeURIComponent(step).slice(0, 250))
  fs.mkdirSync(path.dirname(tally), { recursive: true })
  fs.appendFileSync(tally, '.')
  return fs.statSync(tally).size
}

/** The meter reads a run's start from this file's name and its end from the file's time, so a killed run counts too. */
function recordRunningTime() {
  const record = path.join(stateDir, 'runs', pool, `${Date.now()}-${process.pid}`)
  fs.mkdirSync(path.dirname(record), { recursive: true })
  const touch = () => fs.writeFile(record, '.', () => {})
  touch()
  setInterval(touch, 1000).unref()
  return touch
}

/** So that a task typed into the demo has a change and an answer to show. */
async function improvise() {
  if (lane !== 'analyze') {
    const files = paths.length > 0 ? paths : ['simulated-change.md']
    await perform('say This run is simulated: the echo provider calls no model, and has not read the task.')
    await sleep(500)
    for (const file of files) await save(file, 'The simulated agent added this line in place of real work.\n', 'a')
    await sleep(500)
    await perform(`say As a simulated change, I added a line to ${files.join(', ')}.`)
  }
  const schema = answerSchemaIn(prompt)
  if (schema) answer = JSON.stringify(simulatedAnswer(schema), null, 2)
}

emit({ type: 'session', sessionId: resumeSessionId ?? randomUUID(), model })
if (resumeSessionId) emit({ type: 'notice', text: `Resumed conversation ${resumeSessionId}` })
const tryNumber = countTry()
const recordEnd = recordRunningTime()
if (script.length === 0) await improvise()
for (const line of script) {
  try {
    await perform(line)
  } catch (error) {
    const message = `Cannot do "echo:${line}": ${error instanceof Error ? error.message : error}.`
    result.failure = { kind: 'process', message, resetsAt: null, retryAfterMs: null }
  }
  if (result.failure) break
}
if (result.failure) process.exitCode ??= 1
else if (result.response === null) perform('say This answer is simulated: the echo provider calls no model.')
if (answer && !result.failure) {
  const block = `\`\`\`json\n${answer}\n\`\`\``
  emit({ type: 'text', text: block })
  result.response = `${result.response}\n\n${block}`.trimStart()
}
recordEnd()
emit({ type: 'result', ...result })
if (lingers) await forever()
