// Runs before the agent suite loses the network, in case Postgres or Redis has yet to be installed.
import { ensurePrograms } from '../../../apps/cli/src/stack/databases/install'
import { createScratchHome } from '../../../scripts/scratch-home'

const home = createScratchHome()
// As for the demo, they must be private servers, whatever DATABASE_URL and REDIS_URL say.
await ensurePrograms(home, true).finally(home.remove)
