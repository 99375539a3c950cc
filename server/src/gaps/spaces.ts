/** Escapes repeated spaces in a string or pattern, because lenses, pages and lists would collapse them. */
export function withSpacesShown(literal: string): string {
  return literal.replace(/(?<= ) /g, '\\x20');
}
