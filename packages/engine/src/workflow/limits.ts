const KIB = 1024
const MIB = 1024 * KIB

export const limits = {
  promptBytes: MIB,
  responseBytes: 256 * KIB,
  answerBytes: 256 * KIB,
  programBytes: 5 * MIB,
  programSteps: 2000,
  programNesting: 64,
  loopRounds: 5,
  checksPerStep: 5,
  checkTimeoutSec: { default: 120, projectDefault: 900, max: 7200 },
  checkOutputBytes: 8 * KIB,
  logTailBytes: 8 * KIB,
  listedFiles: 1000,
  attachments: 10,
  attachmentBytes: 10 * MIB,
  /** Per attempt. The server keeps half of it from the head and half from the tail. */
  storedOutputBytes: 20 * MIB,
  unconfirmedOutputBytes: MIB,
  outputChunkBytes: 256 * KIB,
} as const
