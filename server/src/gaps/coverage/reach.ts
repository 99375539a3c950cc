import { relativeTo } from '../../files';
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
interface FileUser {
  tests?: string[];
  used: Set<string>;
  /** Those of the files that are used as they are on disk, with no switches in them. */
  usedUnseen: Set<string>;
  spot: BlindSpot;
}

/** Which tests use which project files, and how. It takes and gives absolute paths. */
export class Reach {
  private readonly users: FileUser[];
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
    const inWorkers = files.map(({ file, recordings, effects }) => {
      const tests = pathsOf(file);
      const read = recordings.flatMap((recording) => recording.readFromDisk);
      const user = unseenUse(read, { kind: 'read-by-test', test: relativeTo(root, file.path) }, tests);
      const used = new Set([...tests, ...recordings.flatMap(({ loaded }) => loaded), ...read]);
      return { ...user, used, isReadByProgram: sourceReadByPrograms(root, effects, read) };
    });
    const inFreshRuns = freshOnly.map(({ cause, files: tests, run }) => ({
      ...unseenUse([...run.testFiles, ...run.read], cause, tests),
      tests: run.testFiles,
      isReadByProgram: sourceReadByPrograms(root, run.effects, run.read),
    }));
    const programs = [...inWorkers, ...inFreshRuns].flatMap(({ isReadByProgram, spot: { files: tests } }) => {
      const read = sources.filter(isReadByProgram);
      const user = unseenUse(read, { kind: 'read-by-program' }, tests);
      return read.length > 0 ? { ...user, used: new Set([...read, ...(tests ?? [])]) } : [];
    });
    // The first user of a file gives the cause of its blind spot, and a program's must lead: it needs the sandbox.
    this.users = [
      ...programs,
      ...inWorkers,
      ...inFreshRuns,
      unseenUse(session.configFiles, { kind: 'imported-by-config' }),
      unseenUse(mainProcess.readFromDisk, { kind: 'run-by-setup' }),
    ];
    const recordings = files.flatMap((file) => file.recordings);
    this.written = new Set([...recordings, ...freshOnly.map(({ run }) => run)].flatMap((run) => run.written));
    this.switchesBeforeTests = new Set([
      ...mainProcess.switches,
      ...recordings.flatMap((recording) => recording.earlySwitches),
    ]);
  }

  get used(): string[] {
    return [
      ...new Set([...this.users.flatMap(({ used }) => [...used]), ...this.baseline.mainProcess.loaded]),
    ];
  }

  /** Those of the used files that the source could import. */
  get importable(): string[] {
    const { configFiles, setupFiles } = this.baseline.session;
    const others = new Set([...this.testFiles, ...configFiles, ...setupFiles]);
    return this.used.filter((file) => !others.has(file));
  }

  get testFiles(): string[] {
    return [...new Set(this.users.flatMap(({ tests }) => tests ?? []))];
  }

  testsUsing(file: string): string[] {
    return this.users.flatMap(({ tests, used }) => (tests && used.has(file) ? tests : []));
  }

  /**
   * Returns a function that tells whether a switch is reached by a test that uses any file that `isAmong` accepts.
   * Where there is no switch, or the test uses the source unseen, loading the source counts as reaching it.
   */
  reachedByTestsUsing(isAmong: (file: string) => boolean): (source: string, number?: number) => boolean {
    const users = this.users.filter(({ used }) => [...used].some(isAmong));
    const tests = new Set(users.flatMap((user) => user.tests ?? []));
    const hits = this.baseline.files
      .filter(({ file }) => pathsOf(file).some((test) => tests.has(test)))
      .flatMap(({ recordings }) => recordings.map((recording) => recording.hits));
    return (source, number) =>
      number === undefined
        ? users.some(({ used }) => used.has(source))
        : hits.some((reached) => number in reached) ||
          users.some((user) => user.tests && user.usedUnseen.has(source));
  }

  blindSpot(file: string, switchNumber: number | undefined): BlindSpot | undefined {
    if (switchNumber === undefined) return { cause: { kind: 'no-switch' } };
    if (this.switchesBeforeTests.has(switchNumber)) return { cause: { kind: 'runs-before-tests' } };
    const spots = this.users.filter(({ usedUnseen }) => usedUnseen.has(file)).map(({ spot }) => spot);
    const files = spots.some((spot) => !spot.files) ? undefined : spots.flatMap((spot) => spot.files ?? []);
    return spots[0] && { ...spots[0], files };
  }
}

function unseenUse(files: string[], cause: FreshRunCause, tests?: string[]): FileUser {
  const used = new Set(files);
  return { tests, used, usedUnseen: used, spot: { cause, files: tests } };
}
