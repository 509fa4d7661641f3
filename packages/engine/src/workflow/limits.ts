const KIB = 1024
const MIB = 1024 * KIB

export const limits = {
  promptBytes: MIB,
  responseBytes: 256 * KIB,
  checksPerStep: 5,
  checkTimeoutSec: { default: 120, max: 7200 },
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
