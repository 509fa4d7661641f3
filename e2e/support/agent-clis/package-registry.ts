import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { onTestFinished } from 'vitest'
import { listenOnLoopback } from '../mock-api/listen'
import type { DevBox } from './dev-box'
import { writeInto } from './logins'

export const PACKAGE_NAME = 'local-greeting'

/** An npm registry on loopback with one package, for the length of a test. Gives the command that installs from it. */
export async function startPackageRegistry(box: DevBox): Promise<string> {
  const folder = box.makeFolder()
  const manifest = { name: PACKAGE_NAME, version: '1.0.0' }
  writeInto(folder, 'package/package.json', manifest)
  writeInto(folder, 'package/index.js', 'module.exports = "hello"\n')
  execFileSync('tar', ['-czf', 'package.tgz', 'package'], { cwd: folder })

  const server = http.createServer((request, response) => {
    if (request.url === '/package.tgz') return response.end(readFileSync(path.join(folder, 'package.tgz')))
    if (request.url !== `/${PACKAGE_NAME}`) return response.writeHead(404).end()
    const release = { ...manifest, dist: { tarball: `${url}/package.tgz` } }
    return response.end(
      JSON.stringify({ name: PACKAGE_NAME, 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': release } }),
    )
  })
  const url = `http://${await listenOnLoopback(server)}`
  onTestFinished(() => server.close().closeAllConnections())
  return `npm install ${PACKAGE_NAME} --prefix . --registry ${url} --no-audit --no-fund --fetch-retries 0`
}
