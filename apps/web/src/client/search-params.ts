/** Changes the view's URL with no trip to the server. An empty value removes its parameter. */
export function setSearchParams(values: Record<string, string | null>, history: 'push' | 'replace' = 'replace'): void {
  const url = new URL(location.href)
  for (const [name, value] of Object.entries(values)) {
    if (value) url.searchParams.set(name, value)
    else url.searchParams.delete(name)
  }
  window.history[`${history}State`](null, '', url)
}
