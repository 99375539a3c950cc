import { randomUUID } from 'node:crypto';
import { isCodeFile, isOutside, relativeTo } from '../../files';
import { digest } from '../../text';
import { UNSETTLED } from './disk';
import type { TestFile } from '../runners/runner';
import type { TestDependencies, Dependencies } from './dependencies';
import { layoutHolds, type Layout } from './layout';
import type { Tree } from './tree';

interface UnitRecord {
  /** Kept for as long as the shape and every input are, and never used again after that. */
  key: string;
  shape: string;
  inputs: Map<string, string>;
}

/** What the last baseline of a package found. */
export interface SuiteRecord {
  /** By the name of a `TestDependencies`. */
  units: Map<string, UnitRecord>;
  /** Of all that could make the runner find other tests. */
  discovery: string;
  layout: Layout;
  /** What the runner takes for tests and their set-up. */
  testFiles: string[];
}

/** Whether a baseline would find all as recorded. */
export async function isUnchanged(record: SuiteRecord, tree: Tree, folder: string): Promise<boolean> {
  if (!layoutHolds(record.layout, tree) || record.discovery !== (await discoveryOf(tree, folder)))
    return false;
  for (const unit of record.units.values()) if (!(await tree.disk.matches(unit.inputs))) return false;
  return true;
}

export function suiteKey({ units }: SuiteRecord): string {
  return keyOf([...units.values()]);
}

/** Gives each unit of a baseline a key that stands for all that it depends on. */
export class SuiteKeys {
  private readonly hosted: Map<TestFile | undefined, TestDependencies>;
  private readonly answers = new Map<string, string>();

  private constructor(
    readonly record: SuiteRecord,
    private readonly dependencies: Dependencies,
    private readonly tree: Tree,
  ) {
    this.hosted = new Map(dependencies.units.map((one) => [one.unit, one]));
  }

  static async of(
    dependencies: Dependencies,
    { tree, folder, testFiles }: { tree: Tree; folder: string; testFiles: string[] },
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
    const keys = new SuiteKeys(
      { units, discovery: await discoveryOf(tree, folder), layout: dependencies.layout, testFiles },
      dependencies,
      tree,
    );
    await keys.catchUp();
    return keys;
  }

  /** This and the next two take in what all units share. */
  ofUnits(units: TestFile[]): string {
    return this.keyWith(units.flatMap((unit) => this.hosted.get(unit) ?? []));
  }

  ofTest(file: string): string {
    return this.remembered(`test ${file}`, ({ tests }) => tests.includes(file));
  }

  /** Of the units that use a file, or of all. */
  ofUsers(file?: string): string {
    return this.remembered(
      `users ${file}`,
      (unit) => file === undefined || this.recordOf(unit).some(({ inputs }) => inputs.has(file)),
    );
  }

  /** Takes in what the tests have used since, and gives up on each unit with an input that changed under it. */
  async catchUp(): Promise<void> {
    const { shared, units } = this.dependencies;
    const { disk, names } = this.tree;
    const settled = new Map<string, boolean>();
    const isSettled = (file: string): boolean => {
      // One that was deleted before the first look has no date.
      const isSo =
        settled.get(file) ?? (disk.isSettled(file) && (disk.look(file).changedAt > 0 || !names.has(file)));
      settled.set(file, isSo);
      return isSo || this.dependencies.isWrittenByTests(file);
    };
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

/** Its absence may not have been recorded: beside what the tests write, a missing file passes for one of theirs. */
function usesNewFile(test: TestDependencies, { inputs }: UnitRecord, { names }: Tree): boolean {
  return test.unit !== undefined && [...test.inputs()].some((file) => names.has(file) && !inputs.has(file));
}

/** Besides a new file, any code can gain tests of its own. */
async function discoveryOf({ root, disk, listed, namesDigest }: Tree, folder: string): Promise<string> {
  const within = isOutside(relativeTo(root, folder)) || folder === root ? '' : `${relativeTo(root, folder)}/`;
  const code = await disk.digestsOf(
    [...listed].filter((file) => file.startsWith(within) && isCodeFile(file)),
  );
  return digest(JSON.stringify([namesDigest, [...code]]));
}
