import { ensureOwnerToken } from './owner-token'

const DRAIN_MS = 1000

export async function boot(): Promise<void> {
  // On SIGTERM Next waits for every open response, and a live stream never ends. Browsers resume from their cursors.
  process.once('SIGTERM', () => setTimeout(() => process.exit(0), DRAIN_MS).unref())
  try {
    await ensureOwnerToken()
  } catch (error) {
    // Next would stay up and fail every request. Exiting gets the process started again.
    console.error(error)
    process.exit(1)
  }
}
