// What each test file reached in its last run. While its inputs are unchanged, it need not run again to show that.
import path from 'node:path';
import { digest } from '../../text';
import { pathsOf, type FileBaseline } from '../baseline/baseline';
import { baselineOf } from '../baseline/examine';
import { runnableMutants, type FilePlan } from '../plan/plan-file';
import { effectsOf } from '../probe/core/effects';
import type { Recording } from '../probe/core/protocol';
import type { TestFile } from '../runners/runner';
import { nameIn, type Tree } from './tree';

/** Files are named by `nameIn`. */
export interface RememberedReach {
  /** A digest of the files in the project, and of those in this unit. A new file may take over an import. */
  surroundings: string;
  /** For each file that it used and that had mutants, a digest of the instrumented text. */
  served: Map<string, string>;
  recording: Pick<
    Recording,
    'tests' | 'sharedSwitches' | 'earlySwitches' | 'loaded' | 'readFromDisk' | 'written'
  >;
  isExclusive: boolean;
  projectFiles: string[];
}

/** Turns the baselines of one run into what the cache keeps of them, and back. */
export class ReachMemory {
  private readonly served: Map<string, string>;
  private readonly fileOfSwitch: Map<number | undefined, string>;
  private readonly names: string;

  constructor(
    private readonly tree: Tree,
    plans: FilePlan[],
    units: TestFile[],
  ) {
    this.served = new Map(plans.map(({ file, instrumented }) => [file, digest(instrumented)]));
    this.fileOfSwitch = new Map(
      plans.flatMap((plan) => runnableMutants(plan).map((runnable) => [runnable.switch, plan.file])),
    );
    const tests = new Set(units.flatMap(pathsOf).map((file) => nameIn(tree, file)));
    this.names = digest(tree.meaningfulNames.filter((name) => !tests.has(name)).join('\0'));
  }

  /** Nothing for a file that hands paths to other programs, as only its run shows what those may read. */
  summarise(baseline: FileBaseline, projectFiles: string[]): RememberedReach | undefined {
    const { file, recordings, effects, isExclusive } = baseline;
    if (effectsOf(effects, 'handed').length > 0) return undefined;
    const all = <Item>(pick: (recording: Recording) => Item[]): Item[] => [
      ...new Set(recordings.flatMap(pick)),
    ];
    const named = (files: string[]): string[] =>
      files.map((one) => nameIn(this.tree, one)).filter((name) => !path.isAbsolute(name));
    const loaded = named(all((one) => one.loaded));
    const readFromDisk = named(all((one) => one.readFromDisk));
    const sharedSwitches = all((one) => one.sharedSwitches);
    const tests = all((one) => one.tests).filter(
      ({ switches }) => switches.length + sharedSwitches.length > 0,
    );
    return {
      surroundings: this.surroundingsOf(file),
      served: new Map(
        [...loaded, ...readFromDisk].flatMap((name) => {
          const text = this.served.get(name);
          return text === undefined ? [] : [[name, text]];
        }),
      ),
      recording: {
        tests: [...new Map(tests.map((test) => [JSON.stringify(test), test])).values()].map((test) => ({
          ...test,
          file: test.file && nameIn(this.tree, test.file),
        })),
        sharedSwitches,
        earlySwitches: all((one) => one.earlySwitches),
        loaded,
        readFromDisk,
        written: named(all((one) => one.written)),
      },
      isExclusive,
      projectFiles,
    };
  }

  holds(unit: TestFile, reach: RememberedReach): boolean {
    return reach.surroundings === this.surroundingsOf(unit);
  }

  /** Whether it says which mutants of these files the tests reach. It does not if they had others then. */
  answersFor({ recording, served }: RememberedReach, files: ReadonlySet<string>): boolean {
    return [...recording.loaded, ...recording.readFromDisk].every(
      (name) => !files.has(name) || served.get(name) === this.served.get(name),
    );
  }

  restore(unit: TestFile, reach: RememberedReach, shape: string): FileBaseline {
    const { served, projectFiles, isExclusive, recording: kept } = reach;
    const absolute = (name: string): string => path.resolve(this.tree.root, name);
    // The numbers of a file that has been instrumented anew may now be those of other mutants.
    const isCurrent = (number: number): boolean => {
      const file = this.fileOfSwitch.get(number);
      return file !== undefined && served.get(file) === this.served.get(file);
    };
    const tests = kept.tests.map((test) => ({
      ...test,
      file: test.file && absolute(test.file),
      switches: test.switches.filter(isCurrent),
    }));
    const recording: Recording = {
      tests,
      sharedSwitches: kept.sharedSwitches.filter(isCurrent),
      earlySwitches: kept.earlySwitches.filter(isCurrent),
      loaded: kept.loaded.map(absolute),
      readFromDisk: kept.readFromDisk.map(absolute),
      written: kept.written.map(absolute),
      ...NO_VALUES,
    };
    const run = { recording, effects: [], ms: 0, usesSharedResources: isExclusive };
    return { ...baselineOf(unit, [run], false), remembered: { shape, projectFiles } };
  }

  private surroundingsOf(unit: TestFile): string {
    return digest(JSON.stringify([this.names, unit.members?.map((file) => nameIn(this.tree, file))]));
  }
}

const NO_VALUES = {
  sites: {},
  observations: {},
  nondeterminism: {},
  hits: {},
  loopIterations: 0,
  testTimeoutMs: 0,
};
