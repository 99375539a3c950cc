/** A pattern for some flags, and whether a value can follow them. */
export type Flags = [pattern: RegExp, takesValue: boolean][];

/** The arguments that are left without those flags and their values. */
export function withoutFlags(args: readonly string[], flags: Flags): string[] {
  const kept: string[] = [];
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const name = word.replace(/=.*/s, '');
    const [dropped, takesValue] = flags.find(([pattern]) => pattern.test(name)) ?? [];
    const next = rest[0] ?? '-';
    if (!dropped) kept.push(word);
    else if (
      name === word &&
      !next.startsWith('-') &&
      (takesValue || /^(?:true|false|passed-only)$/.test(next))
    )
      rest.shift();
  }
  return kept;
}
