# yaml-language-server: $schema=./program.schema.json
# Title: Draft, critique, approve, publish
# Description: A draft is revised until a critic accepts it, and is published only once you approve.
# Goal: Write the release notes for the latest tag, and publish them as its GitHub release
schemaVersion: paceline.workflow.program.v3

steps:
  - id: draft
    label: Draft
    lane: build
    files: [draft.md]
    prompt: |
      Write the text that the goal asks for in draft.md. Do not publish or send it.
      If you are shown a critique from an earlier round, revise the file to meet each point.
    evidence:
      - type: command
        cmd: test -s draft.md # EDIT: a check of your own, such as a spelling or link checker

  - id: critique
    label: Critique
    dependsOn: [draft]
    prompt: |
      Read draft.md as its intended reader would, and check its claims against the project. Do not publish it.
      List what must change. Call it ready only if nothing must.
    answer:
      type: object
      required: [ready, problems]
      additionalProperties: false
      properties:
        ready: { type: boolean }
        problems: { type: array, items: { type: string } }

  # An outward step acts on the outside world, so it is never retried or moved unless you ask.
  # The project's permissions must allow the tool that it publishes with.
  - id: publish
    label: Publish
    dependsOn: [approve]
    deliverable: outward
    prompt: |
      Publish draft.md, unchanged and once, where the goal or the approver's note says. Report where it can be seen.
      If neither says where, publish nothing and ask.

loops:
  - id: revise
    steps: [draft, critique]
    until: { step: critique, field: ready }
    maxRounds: 3

gates:
  - id: approve
    dependsOn: [revise]
    note: Read draft.md. Continuing publishes it.
