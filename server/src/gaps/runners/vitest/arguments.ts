import { withoutFlags, type Flags } from '../script/flags';

/** Flags that only say how a run is shown, repeated, measured or saved. */
const DROPPED: Flags = {
  switches:
    /^(?:--(?:no-)?(?:coverage|typecheck|ui|open|watch|run|update|color|silent|cache|fs-module-cache|since-last-run|last-failed)|-[uw])$/,
  withValue:
    /^--(?:(?:no-)?(?:coverage|typecheck|api)\..+|reporters?|output-file(?:\.\w+)?|bail|shard|changed|api|inspect(?:-brk)?)$/,
};

/** Flags whose value could be mistaken for a command. */
const NAMING = /^(?:-[cprt]|--(?:config|project|root|dir|mode|exclude|testNamePattern))$/;
const COMMAND = /^(?:run|watch|dev|bench|typecheck|list|related|init)$/;

/** The arguments of a script's vitest call that can change whether the tests pass. Nothing if it runs no tests. */
export function relevantArguments(args: string[]): string[] | undefined {
  if (args.includes('--typecheck.only')) return undefined;
  const kept = withoutFlags(args, DROPPED);
  // The command need not come first: `vitest --config unit.ts run`.
  const at = kept.findIndex(
    (word, index) =>
      COMMAND.test(word) && !NAMING.test(kept[index - 1] ?? '') && (index === 0 || kept[0]?.startsWith('-')),
  );
  if (at < 0) return kept;
  return /^(?:run|watch|dev)$/.test(kept[at] ?? '') ? kept.toSpliced(at, 1) : undefined;
}

/** A verdict is about the tests alone, and leaves nothing behind in the project's caches. */
export function fixedArguments(version: string): string[] {
  const moduleCache = Number.parseInt(version) >= 5 ? ['--fsModuleCache=false'] : [];
  return ['--coverage.enabled=false', '--typecheck.enabled=false', '--no-cache', ...moduleCache];
}
