import type { FreshJob, RunnerContext } from '../runner';
import type { Launch } from './process-group';
import { discover } from './session';

/** For each call of a runner, the test files to name in a fresh run. `undefined` leaves the choice to the call. */
type FileChooser = (context: RunnerContext, job: FreshJob) => Promise<(string[] | undefined)[]>;

/** For a runner that has no filter of ours. `discoveries` find the tests of each call, and run once, for --tests. */
export function fileChooser(discoveries: Launch[]): FileChooser {
  let found: Promise<string[][]> | undefined;
  return async (context, { files }) => {
    // With several calls, a file belongs to only some of them.
    if (!context.tests) return discoveries.map(() => (discoveries.length === 1 ? files : undefined));
    found ??= Promise.all(
      discoveries.map(
        async (launch) => (await discover(context, launch))?.units.map(({ path }) => path) ?? [],
      ),
    );
    return (await found).map((own) => own.filter((file) => files?.includes(file) ?? true));
  };
}
