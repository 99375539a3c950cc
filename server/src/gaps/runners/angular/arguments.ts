import { withoutFlags, type Flags } from '../script/flags';

/** Flags that only say how a run is shown, repeated, measured or saved. */
const DROPPED: Flags = {
  switches: /^--(?:no-)?(?:watch|progress|(?:code-)?coverage|ui|debug|quiet|dump-virtual-files)$/,
  withValue: /^--output-file$/,
  withList: /^--(?:reporters|coverage-.+)$/,
};

/** A verdict is about the tests alone. */
export const FIXED_ARGUMENTS = ['--watch=false', '--progress=false', '--coverage=false', '--debug=false'];

export const FIXED_VARIABLES = {
  NG_CLI_ANALYTICS: 'false',
  // Neither instrumented code nor a mutant need have the right types.
  NG_BUILD_TYPE_CHECK: 'false',
  // The compiler gets the served text in this thread.
  NG_BUILD_PARALLEL_TS: 'false',
  // What is sent to that program differs from run to run, so a mutant's run could not start it.
  NG_BUILD_SASS_EMBEDDED: 'false',
};

/** What follows `ng test`, without the flags that cannot change whether the tests pass. Nothing if it runs no tests. */
export function relevantArguments([command, ...args]: string[]): string[] | undefined {
  const kept = withoutFlags(args, DROPPED);
  if (kept.some((word) => /^--(?:list-tests(?:=true)?|help)$/.test(word))) return undefined;
  if (command === 'test' || command === 't') return kept;
  const [project = '', target, configuration] = command === 'run' ? (kept[0]?.split(':') ?? []) : [];
  if (target !== 'test') return undefined;
  return [project, ...(configuration ? [`--configuration=${configuration}`] : []), ...kept.slice(1)];
}
