# yaml-language-server: $schema=./program.schema.json
# Title: Find, then check
# Description: One agent searches widely, and a second tries to disprove each finding. No file changes.
# Goal: Find the places where a failed request is silently ignored
schemaVersion: paceline.workflow.program.v3

steps:
  - id: find
    label: Find candidates
    prompt: |
      Search the project for what the goal asks. Favour coverage: the next step weeds out false alarms.
      For each finding, give the file and one claim that someone else could check.
    answer:
      type: object
      required: [findings]
      additionalProperties: false
      properties:
        findings:
          type: array
          items:
            type: object
            required: [file, claim]
            additionalProperties: false
            properties:
              file: { type: string }
              claim: { type: string }

  # A step is told the checked answer of the steps that it depends on.
  - id: check
    label: Check each finding
    dependsOn: [find]
    effort: high
    # With a second provider, this sends the check there:
    # route: { independentOf: [find] }
    prompt: |
      Take each finding in turn and try to prove it wrong, by reading the code and its callers.
      Confirm only what you could not disprove, and say what you saw either way.
    answer:
      type: object
      required: [results]
      additionalProperties: false
      properties:
        results:
          type: array
          items:
            type: object
            required: [file, claim, confirmed, reason]
            additionalProperties: false
            properties:
              file: { type: string }
              claim: { type: string }
              confirmed: { type: boolean }
              reason: { type: string }
