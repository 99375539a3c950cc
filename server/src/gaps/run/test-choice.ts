// Decides which test files must run: those that may reach the mutants, unless the cache says what they reach.
import path from 'node:path';
import { isConfigFile, relativeTo } from '../../files';
import { getOrAdd } from '../../get-or-add';
import { unitName, type Baseline, type FileBaseline } from '../baseline/baseline';
import { filesForWorkers } from '../baseline/measure-suite';
import { nameOfUnit } from '../cache/dependencies';
import { ReachMemory, type RememberedReach } from '../cache/remembered-reach';
import { unchangedUnits, type UnitRecord } from '../cache/suite-keys';
import type { FilePlan } from '../plan/plan-file';
import { SuiteImports } from '../reach/suite-imports';
import type { RunnerSession, TestFile } from '../runners/runner';
import type { PackageRun } from './package';
import { instrumentedFiles } from './plan';
import { isOnEverything } from './prepare';

/** The test files that have run, and those that the cache answers for. Nothing is known of the `others`. */
export interface KnownTests extends Baseline {
  others: TestFile[];
}

export class TestChoice {
  /** What the import graph has read. */
  scanned: string[] = [];
  private readonly names = new Set<string>();
  private readonly graphs = new WeakMap<RunnerSession, Promise<SuiteImports>>();
  private readonly restored = new WeakMap<TestFile, FileBaseline>();

  private constructor(
    private readonly pkg: PackageRun,
    /** All that are served, whether this run judges their mutants or not. */
    readonly plans: FilePlan[],
    readonly memory: ReachMemory,
    private readonly unchanged: Map<string, UnitRecord>,
  ) {}

  static async begin(pkg: PackageRun, plans: FilePlan[]): Promise<TestChoice> {
    const { root, tree, usesCache } = pkg.run;
    const { suite, cache } = pkg.state;
    await suite.begin(instrumentedFiles(root, plans));
    const memory = new ReachMemory(tree, plans, (await suite.session()).testFiles);
    return new TestChoice(
      pkg,
      plans,
      memory,
      await unchangedUnits(usesCache ? cache.suite : undefined, tree),
    );
  }

  /** Has these run in the next `measure`. False if none of them is new. */
  add(units: TestFile[]): boolean {
    const { size } = this.names;
    for (const unit of units) this.names.add(unitName(unit));
    return this.names.size > size;
  }

  /** Runs the chosen files that have not run yet. `open` are the switches of the mutants that have no verdict. */
  async measure(wanted: FilePlan[], open: ReadonlySet<number> = new Set()): Promise<KnownTests> {
    const { state, run } = this.pkg;
    const baseline = await state.suite.measure({ names: this.names, open }, run.services.emit);
    const sources = new Set(wanted.map(({ file }) => file));
    const measured = new Set([...baseline.files, ...baseline.broken].map(({ file }) => file));
    const known: KnownTests = { ...baseline, files: [...baseline.files], others: [] };
    for (const unit of filesForWorkers(baseline).filter((one) => !measured.has(one))) {
      const { reach, shape = '' } = this.recordOf(unit) ?? {};
      if (!reach || !this.memory.answersFor(reach, sources)) known.others.push(unit);
      else known.files.push(getOrAdd(this.restored, unit, () => this.memory.restore(unit, reach, shape)));
    }
    return known;
  }

  /** Those of the other test files that may use one of these root-relative files. */
  async mayUse(known: KnownTests, files: string[]): Promise<TestFile[]> {
    const { root, request } = this.pkg.run;
    if (known.others.length === 0 || files.length === 0) return request.runsAllTests ? known.others : [];
    if (request.runsAllTests || isOnEverything(request)) return known.others;
    const imports = await this.importsOf(known);
    const isConfig = (file: string): boolean =>
      known.session.configFiles.includes(file) || isConfigFile(relativeTo(root, file));
    const isChecked = ({ file, remembered }: FileBaseline): boolean => !remembered && !this.recordOf(file);
    if (!known.files.filter(isChecked).every((baseline) => imports.explains(baseline, isConfig)))
      return known.others;
    const reaches = imports.reaching(files.map((file) => path.join(root, file)));
    // One that is on record has used the source, but its mutants were others then.
    return known.others.filter((unit) => this.recordOf(unit) !== undefined || reaches(unit));
  }

  /** The import graphs of the test files of which the cache knows nothing. */
  importsOf({ session }: Baseline): Promise<SuiteImports> {
    return getOrAdd(this.graphs, session, async () => {
      const units = session.testFiles.filter((unit) => !this.recordOf(unit));
      const imports = await SuiteImports.of(this.pkg.run.tree, units);
      this.scanned = imports.files;
      return imports;
    });
  }

  private recordOf(unit: TestFile): { reach: RememberedReach; shape: string } | undefined {
    const { reach, shape = '' } = this.unchanged.get(nameOfUnit(this.pkg.run.tree, unit)) ?? {};
    return reach && this.memory.holds(unit, reach) ? { reach, shape } : undefined;
  }
}
