/** Flags that only say how a run is shown, repeated, measured or saved; for each, whether a value can follow it. */
const DROPPED: [RegExp, boolean][] = [
  [/^--(?:no-)?(?:coverage|typecheck|api)\./, true],
  [/^--(?:reporters?|outputFile(?:\.\w+)?|bail|shard|changed)(?:=|$)/, true],
  [
    /^--(?:no-)?(?:coverage|typecheck|ui|open|api|watch|run|update|color|silent|cache|fsModuleCache|inspect(?:-brk|Brk)?)(?:=|$)/,
    false,
  ],
  [/^-[uw]$/, false],
];

/** The arguments of a script's vitest call that bear on whether the tests pass. */
export function relevantArguments(args: string[]): string[] {
  const kept: string[] = [];
  const rest = ['run', 'watch', 'dev'].includes(args[0] ?? '') ? args.slice(1) : [...args];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const flag = word;
    const [dropped, takesValue] = DROPPED.find(([pattern]) => pattern.test(flag)) ?? [];
    const next = rest[0] ?? '-';
    if (!dropped) kept.push(word);
    else if (
      !word.includes('=') &&
      !next.startsWith('-') &&
      (takesValue || /^(?:true|false|passed-only)$/.test(next))
    )
      rest.shift();
  }
  return kept;
}

/** A verdict is about the tests alone, and leaves nothing behind in the project's caches. */
export function fixedArguments(version: string): string[] {
  const moduleCache = Number.parseInt(version) >= 5 ? ['--fsModuleCache=false'] : [];
  return ['--coverage.enabled=false', '--typecheck.enabled=false', '--no-cache', ...moduleCache];
}
