export function stepPath({ shortId, step }: { shortId: string; step: string | null }): string {
  return step ? `/runs/${shortId}/steps/${step}` : `/runs/${shortId}`
}
