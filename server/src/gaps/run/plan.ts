// Finds the mutants of each file, and writes them all into its text behind switches.
import path from 'node:path';
import { isSourceFile, relativeTo } from '../../files';
import { pathsOf } from '../baseline/baseline';
import { inputsOf } from '../cache/inputs';
import { keysOfPlan, type FilePlan } from '../plan/plan-file';
import { planMissingFiles } from '../plan/planner';
import type { ServedFiles } from '../probe/core/protocol';
import { shardOf } from '../report/shards';
import type { RunnerSession } from '../runners/runner';
import { passOnChanges } from './package-pool';
import { NOTES } from './messages';
import type { PackageRun } from './package';
import { isOnEverything, type Run } from './prepare';

/** Starts the runner meanwhile, as only the runner knows which files are tests. */
export async function plan(pkg: PackageRun): Promise<FilePlan[]> {
  const { run, state } = pkg;
  run.services.signal.throwIfAborted();
  if (!state.suite.isWarm) run.services.emit({ kind: 'progress', phase: 'start', done: 0, total: 0 });
  await passOnChanges(state, run.tree);
  pkg.isSuiteCurrent = true;
  const session = state.suite.session();
  // A file that cannot be planned is reported first. The runner's failure is awaited below.
  session.catch(() => undefined);
  const plans = await planFiles(pkg);
  return withoutTestFiles(pkg, plans, testFilesOf(run.root, await session));
}

export async function planFiles({ run, state, selections, restraints }: PackageRun): Promise<FilePlan[]> {
  const { root, authored, collector, services } = run;
  const { mutantId } = run.request;
  if (run.usesCache) state.planner.adopt(state.cache.plans);
  for (const [file, restraint] of restraints ?? []) state.planner.restraints.set(file, restraint);
  const { plans, leftOut } = await state.planner.plan(selections, {
    root,
    authored,
    mutantId,
    planFile: (request) => {
      services.signal.throwIfAborted();
      return services.syntax('planFile', request);
    },
  });
  for (const planned of plans)
    await run.accepted.followInto(root, planned.file, keysOfPlan(planned), (request) =>
      services.syntax('keysIn', request),
    );
  for (const { file, reason } of leftOut) {
    collector.note(NOTES.fileLeftOut(reason));
    collector.leaveOut([file], reason);
  }
  for (const note of [...plans.flatMap(({ notes }) => notes), ...(await run.owners).notes])
    collector.note(note);
  return plans.filter(({ mutants }) => mutants.length > 0 || mutantId === undefined);
}

/** A source file with tests in it is still mutated. */
export function withoutTestFiles({ runner }: PackageRun, plans: FilePlan[], testFiles: string[]): FilePlan[] {
  const tests = new Set(testFiles);
  const marker = runner.capabilities.inSourceTestMarker;
  return plans.filter(
    ({ file, source }) => !tests.has(file) || (marker !== undefined && source.includes(marker)),
  );
}

export function testFilesOf(root: string, { testFiles, setupFiles }: RunnerSession): string[] {
  return [...testFiles.flatMap(pathsOf), ...setupFiles].map((file) => relativeTo(root, file));
}

export function instrumentedFiles(root: string, plans: FilePlan[]): ServedFiles {
  return Object.fromEntries(plans.map(({ file, instrumented }) => [path.join(root, file), instrumented]));
}

/** The part of a plan that falls to this shard. The other mutants keep their switches, so all shards measure the same. */
export function partForShard({ request }: Run, whole: FilePlan): FilePlan {
  const { shard } = request;
  if (!shard) return whole;
  return {
    ...whole,
    mutants: whole.mutants.filter((_, at) => shardOf(whole.file, at, shard.count) === shard.index),
  };
}

/** Tells the user which mutants this run will judge, and returns those. */
export function announce(run: Run, plans: FilePlan[]): FilePlan[] {
  return plans.map((whole) => {
    const part = partForShard(run, whole);
    run.collector.announce(part, whole);
    return part;
  });
}

/** A run on everything also reports each of the user's own mutants whose file is gone. */
export function reportMutantsOfMissingFiles(run: Run): void {
  const { root, tree, request } = run;
  if (!isOnEverything(request)) return;
  const missing = planMissingFiles(run.authored, (file) => tree.listed.has(file) && isSourceFile(file));
  for (const missingFile of announce(run, missing))
    run.collector.begin(missingFile, inputsOf(root, tree.disk, root, []));
}
