const MOST_NAMED = 20

/** The names of the tools that an attempt was refused, each once. */
export class RefusedTools {
  private readonly names = new Set<string>()

  add(name: string): void {
    if (this.names.size < MOST_NAMED) this.names.add(name.slice(0, 200))
  }

  list(): string[] {
    return [...this.names]
  }
}
