import { type ChildProcess, spawn } from 'node:child_process'
import type { Logger } from 'pino'

/** Each holds the machine awake for as long as `cat` runs, and `cat` ends with the worker's end of its stdin. */
function inhibitorArgv(platform: NodeJS.Platform): [string, ...string[]] {
  return platform === 'darwin'
    ? ['caffeinate', '-i', 'cat']
    : ['systemd-inhibit', '--what=idle:sleep', '--who=Paceline', '--why=Agents have work to do', 'cat']
}

/** Keeps the machine awake while there is work or a lease. Even a killed worker leaves no inhibitor behind. */
export class StayAwake {
  private inhibitor: ChildProcess | null = null
  private leaseEndsAtMs = 0
  private warned = false

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly log: Logger,
  ) {}

  lease(leaseMs: number): void {
    this.leaseEndsAtMs = Math.max(this.leaseEndsAtMs, Date.now() + leaseMs)
  }

  /** An inhibitor that failed is tried again only when the next spell of work begins. */
  update(working: boolean): void {
    if (working || Date.now() < this.leaseEndsAtMs) this.inhibitor ??= this.inhibit()
    else this.release()
  }

  release(): void {
    this.inhibitor?.stdin?.destroy()
    this.inhibitor = null
  }

  private inhibit(): ChildProcess {
    const [program, ...args] = inhibitorArgv(process.platform)
    const inhibitor = spawn(program, args, { env: this.env, stdio: ['pipe', 'ignore', 'ignore'] })
    const warn = (cause: string): void => {
      if (this.warned || this.inhibitor !== inhibitor) return
      this.warned = true
      this.log.warn({ cause }, `${program} cannot keep this machine awake. Work pauses if it sleeps.`)
    }
    inhibitor.unref()
    return inhibitor.on('error', (error) => warn(error.message)).on('exit', (code) => warn(`exit code ${code}`))
  }
}
