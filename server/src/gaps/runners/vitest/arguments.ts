import { withoutFlags, type Flags } from '../flags';

/** Flags that only say how a run is shown, repeated, measured or saved. */
const DROPPED: Flags = [
  [/^--(?:no-)?(?:coverage|typecheck|api)\./, true],
  [/^--(?:reporters?|outputFile(?:\.\w+)?|bail|shard|changed)$/, true],
  [
    /^--(?:no-)?(?:coverage|typecheck|ui|open|api|watch|run|update|color|silent|cache|fsModuleCache|inspect(?:-brk|Brk)?)$/,
    false,
  ],
  [/^-[uw]$/, false],
];

/** The arguments of a script's vitest call that bear on whether the tests pass. */
export function relevantArguments(args: string[]): string[] {
  return withoutFlags(['run', 'watch', 'dev'].includes(args[0] ?? '') ? args.slice(1) : args, DROPPED);
}

/** A verdict is about the tests alone, and leaves nothing behind in the project's caches. */
export function fixedArguments(version: string): string[] {
  const moduleCache = Number.parseInt(version) >= 5 ? ['--fsModuleCache=false'] : [];
  return ['--coverage.enabled=false', '--typecheck.enabled=false', '--no-cache', ...moduleCache];
}
