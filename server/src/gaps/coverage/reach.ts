import { relativeTo } from '../../files';
import { sourceReadByPrograms } from '../confine/source-for-programs';
import type { MainProcessUse } from '../runners/runner';
import type { Survey } from '../baseline/measure-suite';

/** A way in which tests use a file that no switch can follow. */
export interface BlindSpot {
  because: string;
  /** The test files concerned; absent for the whole suite. */
  files?: string[];
  /** A program other than Node reads the file, so the mutant must be on disk. */
  isOnDisk?: boolean;
}

/** Which tests use which project files, and how. It takes and gives absolute paths. */
export class Reach {
  private readonly groups: { tests?: string[]; used: Set<string>; blind: Set<string>; spot: BlindSpot }[];
  private readonly early: Set<number>;
  /** What the tests write themselves, with no mutant on. */
  readonly written: ReadonlySet<string>;

  constructor(
    root: string,
    private readonly survey: Survey,
    private readonly mainProcess: MainProcessUse,
    /** The files that have mutants. */
    sources: string[],
  ) {
    const runs = [
      ...survey.hosted.map(({ file, recordings, effects }) => ({
        tests: file.members ?? [file.path],
        isHanded: sourceReadByPrograms(
          root,
          effects,
          recordings.flatMap((recording) => recording.readFromDisk),
        ),
      })),
      ...survey.unhosted.map(({ files, run }) => ({
        tests: files,
        isHanded: sourceReadByPrograms(root, run.effects, run.read),
      })),
    ];
    const ofPrograms = runs.flatMap(({ tests, isHanded }) => {
      const used = new Set(sources.filter(isHanded));
      const spot = { because: 'a program other than Node reads the source', files: tests, isOnDisk: true };
      return used.size > 0 ? { tests, used: new Set([...used, ...(tests ?? [])]), blind: used, spot } : [];
    });
    const hosted = survey.hosted.map(({ file, recordings }) => {
      const blind = new Set(recordings.flatMap((recording) => recording.readFromDisk));
      const tests = file.members ?? [file.path];
      const used = new Set([...tests, ...recordings.flatMap((recording) => recording.loaded), ...blind]);
      const because = `${relativeTo(root, file.path)} reads the source from disk, or runs it in another process`;
      return { tests, used, blind, spot: { because, files: tests } };
    });
    const unhosted = survey.unhosted.map(({ because, files, run }) => {
      const used = new Set([...run.testFiles, ...run.read]);
      return { tests: run.testFiles, used, blind: used, spot: { because, files } };
    });
    const configs = new Set(survey.session.configFiles);
    const ofConfig = {
      used: configs,
      blind: configs,
      spot: { because: 'the config of the tests imports the source' },
    };
    const started = new Set(mainProcess.readFromDisk);
    const ofSetup = {
      used: started,
      blind: started,
      spot: { because: 'the global setup runs the source in another process' },
    };
    this.groups = [...ofPrograms, ...hosted, ...unhosted, ofConfig, ofSetup];
    const early = survey.hosted.flatMap(({ recordings }) =>
      recordings.flatMap((recording) => recording.earlySwitches),
    );
    const ofHosts = survey.hosted.flatMap(({ recordings }) =>
      recordings.flatMap((recording) => recording.written),
    );
    this.written = new Set([...ofHosts, ...survey.unhosted.flatMap(({ run }) => run.written)]);
    this.early = new Set([...mainProcess.switches, ...early]);
  }

  get used(): string[] {
    return [...new Set([...this.groups.flatMap((group) => [...group.used]), ...this.mainProcess.loaded])];
  }

  /** Those of the used files that the source could import. */
  get importable(): string[] {
    const { configFiles, setupFiles } = this.survey.session;
    const others = new Set([...this.testFiles, ...configFiles, ...setupFiles]);
    return this.used.filter((file) => !others.has(file));
  }

  get testFiles(): string[] {
    return [...new Set(this.groups.flatMap(({ tests }) => tests ?? []))];
  }

  testsUsing(file: string): string[] {
    return this.groups.flatMap(({ tests, used }) => (tests && used.has(file) ? tests : []));
  }

  /** Tells whether code is run by a test that uses any of some files. Out of the hosts' sight, loading it is enough. */
  runByTestsUsing(isAmong: (file: string) => boolean): (file: string, number?: number) => boolean {
    const groups = this.groups.filter(({ used }) => [...used].some(isAmong));
    const tests = new Set(groups.flatMap((group) => group.tests ?? []));
    const hits = this.survey.hosted
      .filter(({ file }) => tests.has(file.members?.[0] ?? file.path))
      .flatMap(({ recordings }) => recordings.map((recording) => recording.hits));
    return (file, number) =>
      number === undefined
        ? groups.some(({ used }) => used.has(file))
        : hits.some((reached) => number in reached) ||
          groups.some(({ tests: own, blind }) => own && blind.has(file));
  }

  /** The files that can change a verdict in `file`: the tests that use it, all that they use, and what all share. */
  inputsOf(file: string): string[] {
    const { configFiles, setupFiles } = this.survey.session;
    const ofTests = this.groups.filter(({ used }) => used.has(file)).flatMap(({ used }) => [...used]);
    return [...new Set([...ofTests, ...configFiles, ...setupFiles, ...this.mainProcess.loaded])].filter(
      (input) => !this.written.has(input),
    );
  }

  blindSpot(file: string, number: number): BlindSpot | undefined {
    if (this.early.has(number))
      return { because: 'the source runs before the tests do, as in a global setup' };
    const spots = this.groups.filter(({ blind }) => blind.has(file)).map(({ spot }) => spot);
    const files = spots.some((spot) => !spot.files) ? undefined : spots.flatMap((spot) => spot.files ?? []);
    return spots[0] && { ...spots[0], files };
  }
}
