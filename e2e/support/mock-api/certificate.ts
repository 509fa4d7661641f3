import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import path from 'node:path'

export interface Certificate {
  /** Only a process that is given this path trusts the certificate. */
  authorityPath: string
  key: Buffer
  cert: Buffer
}

/** A one-day certificate for 127.0.0.1 and `hostname`, from an authority of its own. */
export function createCertificate(folder: string, hostname: string): Certificate {
  const issue = (name: string, ...extra: string[]): void => {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=mock-${name}`
    const output = ['-keyout', `${name}.key`, '-out', `${name}.pem`]
    execFileSync('openssl', [...request.split(' '), ...output, ...extra], { cwd: folder, stdio: 'pipe' })
  }
  issue('authority')
  issue(
    'server',
    ...['-CA', 'authority.pem', '-CAkey', 'authority.key'],
    ...['-addext', 'basicConstraints=critical,CA:FALSE', '-addext', `subjectAltName=IP:127.0.0.1,DNS:${hostname}`],
  )
  return {
    authorityPath: path.join(folder, 'authority.pem'),
    key: readFileSync(path.join(folder, 'server.key')),
    cert: readFileSync(path.join(folder, 'server.pem')),
  }
}
