# yaml-language-server: $schema=./program.schema.json
# Title: Fix until green
# Description: An agent fixes the code and your tests judge it, for up to three rounds.
# Goal: Make the failing tests pass
schemaVersion: paceline.workflow.program.v3

steps:
  - id: fix
    label: Fix
    lane: build
    prompt: |
      Reach the goal, so that the check passes. Find the cause before you change anything.
      Do not delete, skip or weaken a test. If you are shown an earlier round, start from what failed there.
    evidence:
      - type: command
        cmd: npm test # EDIT: the command that proves the work in your project
        timeoutSec: 900

loops:
  # A failed check starts the next round. After the last, you can give more rounds or carry on without.
  - id: until-green
    steps: [fix]
    until: { step: fix, evidence: passed }
    maxRounds: 3
