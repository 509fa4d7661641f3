import { apiOf, noteIfDemo } from '../api'
import { CliError } from '../cli-error'
import { detectInstalls, missingSignIn } from '../installs'
import { startInBackground } from '../stack/background'
import { findServer, type Server } from '../stack/find-server'
import { note } from '../terminal/output'
import { PatientApi } from './patient-api'

async function startServer(): Promise<Server> {
  const advice = missingSignIn(await detectInstalls())
  if (advice) throw new CliError(advice)
  note('Paceline is not running, so it is starting in the background. To stop it later: paceline down')
  return startInBackground()
}

export async function patientWith(server: Server): Promise<PatientApi> {
  // A mistyped address is told at once, not waited out like a restart.
  if (!server.home) await apiOf(server).system.status.query()
  noteIfDemo(server)
  return new PatientApi(server)
}

export async function findOrStartServer(): Promise<PatientApi> {
  return patientWith((await findServer()) ?? (await startServer()))
}
