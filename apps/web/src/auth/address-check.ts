interface Addresses {
  publicUrl: string
  hostnames: string[]
}

const FIX =
  'To reach Paceline through a tunnel, a proxy or another name, start it with --public-url set to that address.'

/**
 * Why a request must be refused, or null. A strange Host may be a web page that has pointed its own name at this
 * machine. A strange Origin is another site, or another port of this one, using the browser's cookie.
 */
export function addressProblem(headers: Headers, { publicUrl, hostnames }: Addresses): string | null {
  const host = headers.get('host')?.toLowerCase() ?? ''
  // Any port will do, as a forwarded one differs from the one that Paceline listens on.
  if (!hostnames.includes(host.replace(/:\d+$/, ''))) return `Paceline does not answer to the host "${host}". ${FIX}`
  const origin = headers.get('origin')
  if (origin === null || origin === publicUrl || origin === `http://${host}`) return null
  return `Paceline does not take requests from the origin "${origin}". ${FIX}`
}
