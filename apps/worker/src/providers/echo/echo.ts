import { fileURLToPath } from 'node:url'
import { hashAccount } from '../account-hash'
import type { Provider } from '../provider'
import { meter } from './meter'
import { createParser } from './parser'
import { poolName, readSettings } from './settings'

const agentPath = fileURLToPath(new URL('./echo-agent.mjs', import.meta.url))
/** They go in one argument, which the system bounds. */
const MAX_WRITTEN_PATHS = 20

export const echo: Provider = {
  name: 'echo',
  description: 'A simulated agent, scripted by its prompt, for the demo and for tests',
  async detect(context) {
    const install = { provider: 'echo', version: null, installCommand: null, loginCommand: null }
    const settings = readSettings(context.settings)
    if (settings.type === 'invalid') return { ...install, status: 'broken', problem: settings.problem, logins: [] }
    return {
      ...install,
      status: settings.pools.length > 0 ? 'signed-in' : 'signed-out',
      problem: null,
      logins: settings.pools.map((pool) => ({
        name: `echo:${pool.name}`,
        accountHash: hashAccount('echo', pool.name),
        billing: 'simulated',
        plan: null,
        hasMeter: pool.windows.length > 0,
        models: pool.models,
      })),
    }
  },
  launch: ({ env, stateDir }, { login, runId, stepId, lane, model, resumeSessionId, files, deliverable }) => {
    const paths = [...new Set([...files, ...deliverable.paths])].slice(0, MAX_WRITTEN_PATHS)
    const options = {
      pool: poolName(login.name),
      stateDir,
      step: `${runId}-${stepId}`,
      lane,
      model,
      resumeSessionId,
      paths,
    }
    return { argv: [process.execPath, agentPath, JSON.stringify(options)], env }
  },
  createParser,
  meter,
}
