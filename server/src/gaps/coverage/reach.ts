// A switch is the numbered check that turns one mutant on in the instrumented code.
import { relativeTo } from '../../files';
import { groupBy } from '../../group-by';
import { pathsOf, type Baseline } from '../baseline/baseline';
import type { FreshRunCause } from '../causes';
import { sourceReadByPrograms } from '../confine/source-for-programs';

/** Tests that use a file in a way that no switch can follow, so that only a fresh run shows what they do with a mutant. */
export interface BlindSpot {
  cause: FreshRunCause;
  /** The test files concerned; absent for the whole suite. */
  files?: string[];
}

/** Some tests, or the runner's set-up, with the files that they use. */
interface FileConsumer {
  tests?: string[];
  used: Set<string>;
  /** Those of the files that are used as they are on disk, with no switches in them. */
  usedUninstrumented: Set<string>;
  spot: BlindSpot;
}

/** Which tests use which project files, and how. It takes and gives absolute paths. */
export class Reach {
  private readonly consumers: FileConsumer[];
  private readonly usersOf: Map<string, FileConsumer[]>;
  private readonly switchesBeforeTests: Set<number>;
  /** What the tests write themselves, with no mutant on. */
  readonly written: ReadonlySet<string>;

  /** `sources` are the files that have mutants. */
  constructor(
    root: string,
    private readonly baseline: Baseline,
    sources: string[],
  ) {
    const { files, freshOnly, session, mainProcess } = baseline;
    const withSources = (read: string[]): string[] =>
      read.flatMap((file) => [file, ...(session.builtFrom?.get(file) ?? [])]);
    const inWorkers = files.map(({ file, recordings, effects }) => {
      const tests = pathsOf(file);
      const read = withSources(recordings.flatMap((recording) => recording.readFromDisk));
      const consumer = uninstrumentedUse(
        read,
        { kind: 'read-by-test', test: relativeTo(root, file.path) },
        tests,
      );
      const used = new Set([...tests, ...recordings.flatMap(({ loaded }) => loaded), ...read]);
      return { ...consumer, used, isReadByProgram: sourceReadByPrograms(root, effects, read) };
    });
    const inFreshRuns = freshOnly.map(({ cause, files: tests, run }) => ({
      ...uninstrumentedUse([...run.testFiles, ...withSources(run.read)], cause, tests),
      tests: run.testFiles,
      isReadByProgram: sourceReadByPrograms(root, run.effects, run.read),
    }));
    const programs = [...inWorkers, ...inFreshRuns].flatMap(({ isReadByProgram, spot: { files: tests } }) => {
      const read = sources.filter(isReadByProgram);
      const consumer = uninstrumentedUse(read, { kind: 'read-by-program' }, tests);
      return read.length > 0 ? { ...consumer, used: new Set([...read, ...(tests ?? [])]) } : [];
    });
    // Programs other than Node come first: the first entry sets the cause of a blind spot, and theirs needs the sandbox.
    this.consumers = [
      ...programs,
      ...inWorkers,
      ...inFreshRuns,
      uninstrumentedUse(withSources(session.configFiles), { kind: 'imported-by-config' }),
      uninstrumentedUse(withSources(mainProcess.readFromDisk), { kind: 'run-by-setup' }),
    ];
    this.usersOf = groupBy(this.consumers, ({ used }) => [...used]);
    const recordings = files.flatMap((file) => file.recordings);
    this.written = new Set([...recordings, ...freshOnly.map(({ run }) => run)].flatMap((run) => run.written));
    this.switchesBeforeTests = new Set([
      ...mainProcess.switches,
      ...recordings.flatMap((recording) => recording.earlySwitches),
    ]);
  }

  get used(): string[] {
    return [
      ...new Set([...this.consumers.flatMap(({ used }) => [...used]), ...this.baseline.mainProcess.loaded]),
    ];
  }

  /** Those of the used files that the source could import. */
  get importable(): string[] {
    const { configFiles, setupFiles } = this.baseline.session;
    const others = new Set([...this.testFiles, ...configFiles, ...setupFiles]);
    return this.used.filter((file) => !others.has(file));
  }

  get testFiles(): string[] {
    const found = this.baseline.session.testFiles.flatMap(pathsOf);
    return [...new Set([...found, ...this.consumers.flatMap(({ tests }) => tests ?? [])])];
  }

  testsUsing(file: string): string[] {
    const { broken, use } = this.baseline;
    return [
      ...(this.usersOf.get(file) ?? []).flatMap(({ tests = [] }) => tests),
      ...broken.flatMap((one) => (use.of(one.file).has(file) ? pathsOf(one.file) : [])),
    ];
  }

  /**
   * For --since: returns a function that tells whether the tests that use some files reach a mutant. Where no switch can
   * show that, it is enough that tests use the mutant's file and any changed one.
   */
  reachedByTestsUsing(
    isAmong: (file: string) => boolean,
    isChanged: (file: string) => boolean,
  ): (source: string, switchNumber?: number) => boolean {
    const using = (test: (file: string) => boolean): FileConsumer[] =>
      this.consumers.filter(({ used }) => [...used].some(test));
    const consumers = using(isChanged);
    const tests = new Set(using(isAmong).flatMap((consumer) => consumer.tests ?? []));
    const hits = this.baseline.files
      .filter(({ file }) => pathsOf(file).some((test) => tests.has(test)))
      .flatMap(({ recordings }) => recordings.map((recording) => recording.hits));
    return (source, switchNumber) =>
      switchNumber === undefined
        ? consumers.some(({ used }) => used.has(source))
        : hits.some((reached) => switchNumber in reached) ||
          consumers.some((consumer) => consumer.tests && consumer.usedUninstrumented.has(source));
  }

  blindSpot(file: string, switchNumber: number | undefined): BlindSpot | undefined {
    if (switchNumber === undefined) return { cause: { kind: 'no-switch' } };
    if (this.switchesBeforeTests.has(switchNumber)) return { cause: { kind: 'runs-before-tests' } };
    const spots = (this.usersOf.get(file) ?? [])
      .filter(({ usedUninstrumented }) => usedUninstrumented.has(file))
      .map(({ spot }) => spot);
    const files = spots.some((spot) => !spot.files) ? undefined : spots.flatMap((spot) => spot.files ?? []);
    return spots[0] && { ...spots[0], files };
  }
}

function uninstrumentedUse(files: string[], cause: FreshRunCause, tests?: string[]): FileConsumer {
  const used = new Set(files);
  return { tests, used, usedUninstrumented: used, spot: { cause, files: tests } };
}
