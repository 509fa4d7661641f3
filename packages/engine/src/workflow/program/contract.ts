import { limits } from '../limits'
import { LONGEST_TIME_BOX_MINUTES, PROGRAM_VERSION } from './format'

/** The format in brief, for an agent or a person about to write a program. */
export const programContract: string = `A program is JSON or YAML: {schemaVersion?, defaults?, steps, gates?, loops?}. Unknown keys are refused.
schemaVersion is "${PROGRAM_VERSION}". defaults may set lane, effort, reasoning, retry and timeBox.
Ids match ^[a-z0-9][a-z0-9-]*$ and are unique across steps, gates and loops. The goal and the project are given at launch.
There is no templating. A step is told the goal, the output and answer of its direct dependencies, its checks, then its prompt.

STEP (only id and prompt are required)
  id, prompt
  dependsOn    ids of steps, gates or loops; no cycles
  phase, label one line, for display
  lane         analyze (default; only reads), build or chore (write)
  effort       high, medium (default) or low; a chore must be low
  reasoning    low, medium, high, xhigh, max or default
  model        an exact id; never substituted
  route        {pools: {use, avoid}, providers: {use, avoid}, independentOf: [ancestor steps]}; hard filters.
               independentOf bans every provider that worked on those steps
  answer       a JSON Schema for its structured answer; only local $refs; no lookaround or backreferences in patterns
  evidence     up to ${limits.checksPerStep} checks; left out, build and chore get the project's default checks
                 {type: "command", cmd, timeoutSec?}  a shell line in the workspace; exit 0 passes; it must change no files
                 {type: "schema", file, schema, format?: "json" | "jsonl"}  paths; file "$output" is the final response
               timeoutSec is 1 to ${limits.checkTimeoutSec.max}, default ${limits.checkTimeoutSec.default}
  deliverable  build and chore: "files" (default), or {type: "data" | "media", paths}. With "files" the step must change something
               analyze: "report" (default; none with an answer), or "outward" for an act on the outside world, never retried unasked
  files        the exact relative paths it will write; not for analyze. A writer with no files runs alone
  blindTo      ancestor steps whose output and answer it is not shown
  retry        0 or 1 (default)
  timeBox      0 to ${LONGEST_TIME_BOX_MINUTES} minutes, as advice

CONDITION
  {step, field, equals?: true}  field is a required top-level boolean in that step's answer schema
  {step, evidence: "passed"}    that step has checks

GATE {id, dependsOn, when?, note?}
  Waits for a person once its dependencies pass. If "when" is false it passes alone. "when" reads an ancestor step.

LOOP {id, steps, until, maxRounds: 1 to ${limits.loopRounds}}
  Every one of its steps runs each round, then "until" is read from one of them. With the evidence form, failed checks start
  another round and do not fail the step. Out of rounds, it waits for a person. A step is in one loop at most. A loop has no
  dependsOn: put that on its steps. Whatever is outside depends on the loop's id, never on a step inside it.

FRAGMENT, to add to a run: {steps?, gates?, loops?, blocks?}, or a bare list of steps
  It may depend on what the run holds. blocks: {newId: [unstarted ids]} makes those wait for the new node.
  A new loop holds only new steps.

LIMITS ${limits.programBytes / 2 ** 20} MiB, ${limits.programSteps} steps, nesting ${limits.programNesting}; a prompt ${limits.promptBytes / 2 ** 20} MiB; an answer ${limits.answerBytes / 1024} KiB.

EXAMPLE
{"steps": [
  {"id": "fix", "lane": "build", "prompt": "Make the tests pass.", "evidence": [{"type": "command", "cmd": "npm test"}]},
  {"id": "review", "dependsOn": ["until-green"], "route": {"independentOf": ["fix"]}, "prompt": "Review the change."}],
 "loops": [{"id": "until-green", "steps": ["fix"], "until": {"step": "fix", "evidence": "passed"}, "maxRounds": 3}],
 "gates": [{"id": "approve", "dependsOn": ["review"], "note": "Read the review."}]}
`
