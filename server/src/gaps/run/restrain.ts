// Where a test fails only on the instrumented code, finds the files whose instrumentation is to blame.
import path from 'node:path';
import type { Baseline } from '../baseline/baseline';
import { baselineJob } from '../baseline/examine';
import type { FreshRunCause } from '../causes';
import type { Restraint } from '../instrument/left-as-written';
import type { FilePlan } from '../plan/plan-file';
import type { ServedFiles } from '../probe/core/protocol';
import { UseLog } from '../scheduling/use-log';
import { WorkerSlot } from '../scheduling/worker-slot';
import type { PackageRun } from './package';
import { instrumentedFiles } from './plan';

type Restraints = Map<string, Restraint>;

/** The run must start again, with these files instrumented less. */
export class NeedsRestraint extends Error {
  constructor(readonly restraints: Restraints) {
    super();
  }
}

/** Each starts a test worker. Files that are still in doubt after that are all left as written. */
const MAX_TRIALS = 40;

const examined = new WeakSet<FreshRunCause>();

/** Throws if less instrumentation lets a test file pass that has failed in a test worker. True if it has stopped the runner. */
export async function checkInstrumentation(
  pkg: PackageRun,
  plans: FilePlan[],
  { freshOnly }: Baseline,
): Promise<boolean> {
  const failing = freshOnly.filter(({ cause }) => cause.kind === 'test-fails' && !examined.has(cause));
  if (failing.length === 0) return false;
  for (const { cause } of failing) examined.add(cause);
  const { root } = pkg.run;
  const restraints: Restraints = new Map();
  for (const { files = [], run, cause } of failing) {
    const read = new Set(run.read);
    const suspects = plans
      .map(({ file }) => file)
      .filter((file) => read.has(path.join(root, file)) && pkg.state.planner.restraints.get(file) !== 'all');
    const message = cause.kind === 'test-fails' ? cause.message : '';
    for (const test of suspects.length > 0 ? files : [])
      await blame(new Trials(pkg, plans, test), suspects, message, restraints);
  }
  if (restraints.size > 0) throw new NeedsRestraint(restraints);
  return true;
}

/** Adds to `restraints` what one test file needs, if anything helps it. */
async function blame(
  trials: Trials,
  suspects: string[],
  message: string,
  restraints: Restraints,
): Promise<void> {
  const passesWith = (files: string[], restraint: Restraint = 'all'): Promise<boolean> =>
    trials.passes(new Map([...restraints, ...files.map((file) => [file, restraint] as const)]));
  /** The fewest of `some` that the test needs beside `kept`. With all of them it passes, and with none it fails. */
  const narrow = async (some: string[], kept: string[]): Promise<string[]> => {
    if (some.length <= 1 || trials.count > MAX_TRIALS) return some;
    const [first, second] = [some.slice(0, some.length >> 1), some.slice(some.length >> 1)];
    for (const half of [first, second]) if (await passesWith([...kept, ...half])) return narrow(half, kept);
    const ofFirst = await narrow(first, [...kept, ...second]);
    return [...ofFirst, ...(await narrow(second, [...kept, ...ofFirst]))];
  };
  if ((restraints.size > 0 && (await passesWith([]))) || !(await passesWith(suspects))) return;
  const named = suspects.filter((file) => message.replaceAll('\\', '/').includes(file));
  const isNamed = named.length > 0 && named.length < suspects.length && (await passesWith(named));
  const culprits = await narrow(isNamed ? named : suspects, []);
  const restraint =
    culprits.every((file) => !trials.isRestrained(file) && !restraints.has(file)) &&
    (await passesWith(culprits, 'data'))
      ? 'data'
      : 'all';
  for (const file of culprits) restraints.set(file, restraint);
}

/** Runs one test file in new test workers, on source that is instrumented less. */
class Trials {
  count = 0;

  constructor(
    private readonly pkg: PackageRun,
    private readonly plans: FilePlan[],
    private readonly test: string,
  ) {}

  isRestrained(file: string): boolean {
    return this.pkg.state.planner.restraints.has(file);
  }

  async passes(restraints: Restraints): Promise<boolean> {
    const { run, state } = this.pkg;
    const { suite, planner } = state;
    this.count++;
    const served: ServedFiles = instrumentedFiles(run.root, this.plans);
    for (const [file, restraint] of restraints)
      served[path.join(run.root, file)] = (
        await run.services.syntax('planFile', planner.requestFor(file, restraint))
      ).instrumented;
    const passes = await suite.onOtherText(served, async (session) => {
      const unit = session.testFiles.find((one) => one.path === this.test);
      const slot = new WorkerSlot(
        new UseLog(),
        suite.context.scratch,
        { ms: 0 },
        this.pkg.runner.capabilities.cleansUp,
      );
      return unit !== undefined && !(await slot.runInNewWorker(baselineJob(unit))).failure;
    });
    return passes ?? false;
  }
}
