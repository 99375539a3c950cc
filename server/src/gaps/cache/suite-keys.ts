import { randomUUID } from 'node:crypto';
import { isCodeFile, isOutside, relativeTo } from '../../files';
import { digest } from '../../text';
import { UNSETTLED } from './disk';
import type { TestFile } from '../runners/runner';
import type { TestDependencies, Dependencies } from './dependencies';
import { layoutHolds, type IgnoredLayout } from './layout';
import type { RememberedReach } from './remembered-reach';
import type { Tree } from './tree';

const SHARED = '';

export interface UnitRecord {
  /** A random key, which is replaced when the shape or any input changes. */
  key: string;
  shape: string;
  inputs: Map<string, string>;
  reach?: RememberedReach;
}

/** What the baselines of a package have found. A run adds only the test files that it needs. */
export interface SuiteRecord {
  /** A random key, which is replaced when anything changes that is recorded here. */
  key: string;
  /** Every test file has a record. */
  isWhole: boolean;
  /** The digests of the files from whose imports it was concluded that a test file need not run. */
  scanned: Map<string, string>;
  /** By the name of a `TestDependencies`. */
  units: Map<string, UnitRecord>;
  /** A digest of everything that could make the runner find other tests. */
  discovery: string;
  layout: IgnoredLayout;
  /** What the runner takes for tests and their set-up. */
  testFiles: string[];
}

/** Whether a new baseline would find everything as it is recorded. */
export async function isUnchanged(record: SuiteRecord, tree: Tree, folder: string): Promise<boolean> {
  if (!layoutHolds(record.layout, tree) || record.discovery !== (await discoveryOf(tree, folder)))
    return false;
  for (const unit of record.units.values()) if (!(await tree.disk.matches(unit.inputs))) return false;
  return tree.disk.matches(record.scanned);
}

/** The records of those test files whose inputs are as they were, by name. None if what they share has changed. */
export async function unchangedUnits(
  record: SuiteRecord | undefined,
  tree: Tree,
): Promise<Map<string, UnitRecord>> {
  const unchanged = new Map<string, UnitRecord>();
  if (!record || !layoutHolds(record.layout, tree)) return unchanged;
  for (const [name, unit] of record.units)
    if (await tree.disk.matches(unit.inputs)) unchanged.set(name, unit);
  return unchanged.has(SHARED) ? unchanged : new Map();
}

/** Gives each test file a key that changes when anything that it depends on changes. */
export class SuiteKeys {
  private readonly byTestFile: Map<TestFile | undefined, TestDependencies>;
  private readonly answers = new Map<string, string>();

  private constructor(
    readonly record: SuiteRecord,
    private readonly dependencies: Dependencies,
    private readonly tree: Tree,
  ) {
    this.byTestFile = new Map(dependencies.units.map((one) => [one.unit, one]));
  }

  /** `names` are those of the test files that this run knows nothing of. */
  static async of(
    dependencies: Dependencies,
    { tree, folder, testFiles, names }: { tree: Tree; folder: string; testFiles: string[]; names: string[] },
    earlier?: SuiteRecord,
  ): Promise<SuiteKeys> {
    const units = new Map<string, UnitRecord>();
    for (const test of [dependencies.shared, ...dependencies.units]) {
      const { name, shape } = test;
      const before = earlier?.units.get(name);
      const isSame =
        before?.shape === shape &&
        !usesNewFile(test, before, tree) &&
        (await tree.disk.matches(before.inputs));
      units.set(name, isSame ? before : { key: randomUUID(), shape, inputs: new Map() });
    }
    const isReplaced = (name: string): boolean =>
      earlier?.units.has(name) === true && earlier.units.get(name) !== units.get(name);
    const holds =
      earlier !== undefined &&
      ![...units.keys()].some(isReplaced) &&
      (await isUnchanged(earlier, tree, folder));
    // What this run has not needed stays on record for a later one.
    const unchanged = await unchangedUnits(earlier, tree);
    for (const name of isReplaced(SHARED) ? [] : names) {
      const unit = unchanged.get(name);
      if (unit && !units.has(name)) units.set(name, unit);
    }
    const record: SuiteRecord = {
      key: holds && [...earlier.units.keys()].every((name) => units.has(name)) ? earlier.key : randomUUID(),
      scanned: new Map([
        ...(holds ? earlier.scanned : []),
        ...(await tree.disk.digestsOf(dependencies.scanned)),
      ]),
      isWhole: names.every((name) => units.has(name)),
      units,
      discovery: await discoveryOf(tree, folder),
      layout: dependencies.layout,
      testFiles,
    };
    const keys = new SuiteKeys(record, dependencies, tree);
    await keys.catchUp();
    return keys;
  }

  /** This key and those below also cover the set-up that all test files share. */
  ofUnits(units: TestFile[]): string {
    return this.keyWith(units.flatMap((unit) => this.byTestFile.get(unit) ?? []));
  }

  remember(unit: TestFile, summarise: (projectFiles: string[]) => RememberedReach | undefined): void {
    const test = this.byTestFile.get(unit);
    for (const record of test ? this.recordOf(test) : []) record.reach = summarise(test?.projectFiles ?? []);
  }

  ofTest(file: string): string {
    return this.remembered(`test ${file}`, ({ tests }) => tests.includes(file));
  }

  /** The key of the test files that use a file, or of all test files. */
  ofUsers(file?: string): string {
    return this.remembered(
      `users ${file}`,
      (unit) => file === undefined || this.recordOf(unit).some(({ inputs }) => inputs.has(file)),
    );
  }

  /** Adds the inputs that the tests have used since the last call, and marks those that changed during the run. */
  async catchUp(): Promise<void> {
    const { shared, units } = this.dependencies;
    const { disk, names } = this.tree;
    const settled = new Map<string, boolean>();
    const isSettled = (file: string): boolean => {
      // A file that was deleted before we first looked at it has no date.
      const isUnchanging =
        settled.get(file) ?? (disk.isSettled(file) && (disk.look(file).changedAt > 0 || !names.has(file)));
      settled.set(file, isUnchanging);
      return isUnchanging || this.dependencies.isWrittenByTests(file);
    };
    const { scanned } = this.record;
    for (const file of scanned.keys()) if (!isSettled(file)) scanned.set(file, UNSETTLED);
    for (const unit of [shared, ...units]) {
      for (const { inputs } of this.recordOf(unit)) {
        const added = await disk.digestsOf([...unit.inputs()].filter((file) => !inputs.has(file)));
        for (const [file, content] of added) inputs.set(file, content);
        for (const file of inputs.keys()) if (!isSettled(file)) inputs.set(file, UNSETTLED);
      }
    }
  }

  private remembered(question: string, isAmong: (unit: TestDependencies) => boolean): string {
    const key = this.answers.get(question) ?? this.keyWith(this.dependencies.units.filter(isAmong));
    this.answers.set(question, key);
    return key;
  }

  private keyWith(units: TestDependencies[]): string {
    return keyOf([this.dependencies.shared, ...units].flatMap((unit) => this.recordOf(unit)));
  }

  private recordOf({ name }: TestDependencies): UnitRecord[] {
    return [this.record.units.get(name) ?? []].flat();
  }
}

function keyOf(units: UnitRecord[]): string {
  return digest(String(units.map(({ key }) => key).toSorted()));
}

/** Such a file may not be on record as missing: in a folder that the tests write in, a missing file is taken for their output. */
function usesNewFile(test: TestDependencies, { inputs }: UnitRecord, { names }: Tree): boolean {
  return test.unit !== undefined && [...test.inputs()].some((file) => names.has(file) && !inputs.has(file));
}

/** Covers all code and not only file names, because a source file can gain in-source tests. */
async function discoveryOf({ root, disk, listed, namesDigest }: Tree, folder: string): Promise<string> {
  const within = isOutside(relativeTo(root, folder)) || folder === root ? '' : `${relativeTo(root, folder)}/`;
  const code = await disk.digestsOf(
    [...listed].filter((file) => file.startsWith(within) && isCodeFile(file)),
  );
  return digest(JSON.stringify([namesDigest, [...code]]));
}
