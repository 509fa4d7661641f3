import type { Report } from '@paceline/engine/protocol'
import type { WindowReading } from '@paceline/engine/rules'
import type { Inventory } from '../inventory'
import type { Outbox } from '../link/outbox'
import type { MeterResult } from '../providers/provider'

/** Reads a login's meter when the server asks, and passes on the readings that agents print. */
export class Meters {
  private readonly beingRead = new Set<string>()

  constructor(
    private readonly inventory: Inventory,
    private readonly reports: Outbox<Report>,
  ) {}

  /** A request that comes while that meter is being read is answered by the same reading. */
  async read(login: string): Promise<void> {
    if (this.beingRead.has(login)) return
    this.beingRead.add(login)
    const result = await this.ask(login).catch(
      (error: Error): MeterResult => ({ type: 'failed', message: error.message, retryAfterMs: null }),
    )
    this.beingRead.delete(login)
    if (result.type === 'reading') this.report(login, 'meter', result.windows, result.takenAt?.getTime() ?? Date.now())
    else this.reports.send(() => ({ ...result, type: 'meter-failed', login }))
  }

  report(login: string, source: 'meter' | 'output', windows: WindowReading[], takenAtMs: number): void {
    this.reports.send(() => ({ type: 'reading', login, source, windows, ageMs: Math.max(0, Date.now() - takenAtMs) }))
  }

  private async ask(name: string): Promise<MeterResult> {
    const { provider, context, login } = await this.inventory.findLogin(name)
    if (!provider.meter) throw new Error(`${provider.name} has no meter.`)
    return provider.meter.read(context, login)
  }
}
