// Runs the unmutated tests: in test workers where they pass there, and otherwise in a fresh run.
import { relativeTo } from '../../files';
import type { FreshRunCause } from '../causes';
import type { GapEvent } from '../model';
import type { Failure, ServedFiles } from '../probe/core/protocol';
import {
  NO_MAIN_PROCESS_USE,
  type MainProcessUse,
  type RunnerSession,
  type TestFile,
} from '../runners/runner';
import { isAmong } from '../runners/same-test';
import { Turns } from '../scheduling/turns';
import { UseLog } from '../scheduling/use-log';
import { WorkerSlot } from '../scheduling/worker-slot';
import {
  isFitToJudge,
  pathsOf,
  reachesAny,
  unitName,
  type Baseline,
  type BrokenFile,
  type FileBaseline,
  type FreshOnlyTests,
  type TestRequest,
} from './baseline';
import { freshBaseline, runBare, type Suite } from './fresh-baseline';
import { measureFiles } from './measure-files';
import { noTests } from './refusals';

interface StartableSuite extends Suite {
  workers: number;
  /** These two outlive a restart of the runner. The second has the `unitName`s of files that fail in a fresh run too. */
  freshOnly: FreshOnlyTests[];
  failingAnywhere: Set<string>;
  /** Starts the runner, unless it is running. */
  session(): Promise<RunnerSession>;
  stopRunner(): Promise<void>;
}

type Measured = FileBaseline | BrokenFile;

/** Starts the test workers' session. The baseline has only those tests yet that can never run in a worker. */
export async function startSuite(suite: StartableSuite, served: ServedFiles): Promise<Baseline> {
  const { runner, context, freshOnly } = suite;
  const session = await suite.session();
  const { testFiles, freshBecause: text } = session;
  if (testFiles.length === 0 && !text) throw noTests(runner, context);
  const limit: FreshRunCause = { kind: 'runner-limit', text: text ?? '' };
  const use = new UseLog();
  const empty = {
    session,
    turns: new Turns(),
    freshOnly,
    use,
    files: [],
    broken: [],
    mainProcess: NO_MAIN_PROCESS_USE,
  };
  const left = filesForWorkers(empty);
  const needFresh = left.filter(({ runsIn }) => runsIn === 'fresh run').map(({ path }) => path);
  // It starts no test, but finds out which build output comes from which source.
  if (testFiles.length === 0) await session.start(served);
  if (needFresh.length === left.length || (needFresh.length === 0 && !(await session.start(served)))) {
    if (left.length > 0 || testFiles.length === 0)
      await measureFresh(suite, text ? limit : (freshOnly[0]?.cause ?? { kind: 'setup-fails' }));
    return { ...empty, slots: [] };
  }
  const slowestFirstRun = { ms: 0 };
  if (needFresh.length === 0)
    return {
      ...empty,
      slots: Array.from(
        { length: suite.workers },
        () => new WorkerSlot(use, context.scratch, slowestFirstRun, runner.capabilities.cleansUp),
      ),
    };
  await measureFresh(suite, limit, needFresh);
  return startSuite(suite, served);
}

export function filesForWorkers({ session, freshOnly }: Pick<Baseline, 'session' | 'freshOnly'>): TestFile[] {
  return session.testFiles.filter(({ path }) =>
    freshOnly.every(({ files }) => files && !files.includes(path)),
  );
}

/** Adds the requested files to the baseline. Returns nothing if the runner had to be stopped, which ends that baseline. */
export async function measureMore(
  suite: StartableSuite,
  baseline: Baseline,
  { names, open }: TestRequest,
  emit: (event: GapEvent) => void,
): Promise<FileBaseline[] | undefined> {
  const isEnough = (known: FileBaseline): boolean =>
    isFitToJudge(known) || !reachesAny(known.recordings[0], open);
  const done = new Set([...baseline.files.filter(isEnough), ...baseline.broken].map(({ file }) => file));
  const files = filesForWorkers(baseline).filter((file) => names.has(unitName(file)) && !done.has(file));
  if (baseline.slots.length === 0) return [];
  const measured =
    files.length > 0 ? await measureFiles(suite.context.root, { files, open }, baseline, emit) : [];
  baseline.mainProcess = together(baseline.mainProcess, await baseline.session.mainProcessUse());
  if (!(await checkFailures(suite, baseline, measured))) return undefined;
  if (await hasMissedAllTests(suite, baseline, measured)) return undefined;

  const again = new Set(files);
  const passing = measured.filter((one) => 'recordings' in one);
  baseline.files = [...baseline.files.filter(({ file }) => !again.has(file)), ...passing];
  baseline.broken.push(...measured.filter((one) => 'failure' in one));
  return passing;
}

/** Only a fresh run can say whether a failure in a worker is the tests' fault or ours. False if the runner was stopped. */
async function checkFailures(
  suite: StartableSuite,
  { mainProcess }: Baseline,
  measured: Measured[],
): Promise<boolean> {
  const failuresOf = (one: Measured): Failure[] =>
    ('setAside' in one ? one.setAside : [one]).flatMap(({ failure, isFlaky }) => (isFlaky ? [] : failure));
  const suspects = measured.filter(
    (one) => failuresOf(one).length > 0 && !suite.failingAnywhere.has(unitName(one.file)),
  );
  if (suspects.length === 0) return true;
  // A test that is being written fails often, so the workers stay warm unless they or a global setup may hold a port.
  const keepsRunner =
    mainProcess.loaded.length === 0 && suspects.every((one) => 'setAside' in one && !one.isExclusive);
  if (!keepsRunner) await suite.stopRunner();
  const run = await runBare(
    suite,
    suspects.map(({ file }) => file.path),
  );
  const { failures = [] } = run;
  const isUnexplained =
    run.failure !== undefined && (failures.length === 0 || failures.some(({ file }) => !file));
  const failsThereToo = (unit: TestFile, failure: Failure): boolean =>
    failure.test
      ? isAmong(failure, failures)
      : failures.some(({ file = '' }) => pathsOf(unit).includes(file));

  const ours = suspects.flatMap((one) => {
    const failure = isUnexplained ? undefined : failuresOf(one).find((own) => !failsThereToo(one.file, own));
    if (!failure) suite.failingAnywhere.add(unitName(one.file));
    return failure ? { path: one.file.path, failure } : [];
  });
  if (!ours[0]) return keepsRunner;
  const { path, failure } = ours[0];
  const test = { file: relativeTo(suite.context.root, path), titles: failure.test?.titles ?? [] };
  const cause: FreshRunCause = { kind: 'test-fails', test, message: failure.message };
  const files = ours.map((one) => one.path);
  await measureFresh(suite, cause, files);
  return false;
}

/** A release of a runner may report its tests in a way that a test worker does not know. */
async function hasMissedAllTests(
  suite: StartableSuite,
  baseline: Baseline,
  measured: Measured[],
): Promise<boolean> {
  const isEmpty = (one: Measured): boolean =>
    'recordings' in one &&
    one.setAside.length === 0 &&
    one.recordings.every(({ tests }) => tests.length === 0);
  const all = [...baseline.files, ...measured];
  if (measured.length === 0 || all.length < filesForWorkers(baseline).length || !all.every(isEmpty))
    return false;
  if ((await runBare(suite)).testsRun === 0) return false;
  const text = 'TS Oracle cannot follow the tests of this runner, which is its own fault';
  await measureFresh(suite, { kind: 'runner-limit', text });
  return true;
}

async function measureFresh(suite: StartableSuite, cause: FreshRunCause, files?: string[]): Promise<void> {
  // Close the session first: its global setup may hold a port.
  await suite.stopRunner();
  suite.freshOnly.push({ cause, files, run: await freshBaseline(suite, files) });
}

function together(a: MainProcessUse, b: MainProcessUse): MainProcessUse {
  const both = <Item>(one: Item[], other: Item[]): Item[] => [...new Set([...one, ...other])];
  return {
    switches: both(a.switches, b.switches),
    loaded: both(a.loaded, b.loaded),
    readFromDisk: both(a.readFromDisk, b.readFromDisk),
    used: b.used,
  };
}
