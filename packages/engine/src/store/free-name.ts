/** `wanted` if it is free, else the first free one of `wanted-2`, `wanted-3`... with the given separator. */
export function freeName(wanted: string, separator: string, taken: { name: string }[]): string {
  const names = new Set(taken.map(({ name }) => name.toLowerCase()))
  let name = wanted
  for (let number = 2; names.has(name.toLowerCase()); number++) name = `${wanted}${separator}${number}`
  return name
}
