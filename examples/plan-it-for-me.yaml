# yaml-language-server: $schema=./program.schema.json
# Title: Plan it for me
# Description: An agent turns your goal into steps. You see them, with their commands, before any is added.
# Goal: Move the settings from environment variables to a validated file
schemaVersion: paceline.workflow.program.v3

steps:
  - id: plan
    label: Plan
    effort: high
    prompt: |
      Study the project, then plan the work that reaches the goal. Do none of it. Answer with a short summary and
      the fewest steps that do the job. A person reads the plan, and then other agents carry it out.

      Steps
      - Each goes to a fresh agent, which is told the goal, the results of the steps in its dependsOn, and its prompt.
        There is no templating, so write each prompt to stand alone.
      - Ids are lower-case letters, digits and hyphens, and unique across steps, gates and loops.
        "plan" and "approve-plan" are taken.
      - dependsOn lists steps, gates or loops, with no cycles. A step that needs no other depends on "approve-plan".
      - The lane "analyze" only reads. "build" must change a file. "chore" is a mechanical change at low effort.
      - Give a build or chore step the exact relative paths that it will write as files, where you know them.
        Writers run side by side only if their files do not overlap.
      - Give it evidence too: commands that exist in this project, exit 0 only if the work is right, and change no files.
      - An analyze step that acts on the outside world, such as publishing, has the deliverable "outward".
        Put a gate before it.

      Gates and loops, only where needed
      - A gate waits for a person once its dependsOn have passed.
      - A loop repeats its steps until a condition on one of them holds: {"step": "fix", "evidence": "passed"} for a
        step with evidence, or {"step": "review", "field": "approved"} for a required boolean in that step's answer,
        which is a JSON Schema.
      - A step is in one loop at most. What comes after a loop depends on the loop's id, never on a step inside it.
    # A part of the program format, so that the answer can be added to the run as it is.
    answer:
      type: object
      required: [summary, steps]
      additionalProperties: false
      properties:
        summary: { $ref: "#/$defs/text" }
        steps:
          type: array
          minItems: 1
          maxItems: 50
          items:
            type: object
            required: [id, prompt]
            additionalProperties: false
            properties:
              id: { $ref: "#/$defs/newId" }
              label: { type: string, maxLength: 80, pattern: '^[^\x00-\x1f]*$' }
              prompt: { $ref: "#/$defs/text" }
              dependsOn: { $ref: "#/$defs/ids" }
              lane: { enum: [analyze, build, chore] }
              effort: { enum: [high, medium, low] }
              deliverable: { enum: [files, report, outward] }
              files:
                type: array
                items:
                  type: string
                  description: An exact relative path, with no "..", wildcard or final slash.
                  pattern: '^[^/~*\\][^*\\]*$'
                  not: { pattern: '(^|/)\.\.(/|$)|/$' }
              evidence:
                type: array
                maxItems: 5
                items:
                  type: object
                  required: [type, cmd]
                  additionalProperties: false
                  properties:
                    type: { const: command }
                    cmd: { $ref: "#/$defs/text" }
                    timeoutSec: { type: integer, minimum: 1, maximum: 7200 }
              answer: { type: object, required: [type, properties, required] }
            allOf:
              - if: { required: [lane], properties: { lane: { enum: [build, chore] } } }
                then: { properties: { deliverable: { const: files } } }
                else: { properties: { deliverable: { enum: [report, outward] }, files: { maxItems: 0 } } }
              - if: { required: [lane], properties: { lane: { const: chore } } }
                then: { properties: { effort: { const: low } } }
        gates:
          type: array
          items:
            type: object
            required: [id, dependsOn]
            additionalProperties: false
            properties:
              id: { $ref: "#/$defs/newId" }
              dependsOn: { $ref: "#/$defs/ids" }
              note: { $ref: "#/$defs/text" }
        loops:
          type: array
          items:
            type: object
            required: [id, steps, until, maxRounds]
            additionalProperties: false
            properties:
              id: { $ref: "#/$defs/newId" }
              steps: { type: array, minItems: 1, items: { $ref: "#/$defs/newId" } }
              maxRounds: { type: integer, minimum: 1, maximum: 5 }
              until:
                anyOf:
                  - type: object
                    required: [step, evidence]
                    additionalProperties: false
                    properties:
                      step: { $ref: "#/$defs/newId" }
                      evidence: { const: passed }
                  - type: object
                    required: [step, field]
                    additionalProperties: false
                    properties:
                      step: { $ref: "#/$defs/newId" }
                      field: { type: string }
                      equals: { type: boolean }
      $defs:
        text: { type: string, pattern: '\S', maxLength: 10000 }
        id: { type: string, pattern: "^[a-z0-9][a-z0-9-]*$", maxLength: 120 }
        newId: { allOf: [{ $ref: "#/$defs/id" }], not: { enum: [plan, approve-plan] } }
        ids: { type: array, items: { $ref: "#/$defs/id" } }

gates:
  - id: approve-plan
    dependsOn: [plan]
    note: Read the planned steps and their commands. Add them to the run, or reject the plan.
