// The test files of one package that a new test can go in, and what each is known to run.
import path from 'node:path';
import { isOutside, relativeTo } from '../../files';
import { getOrAdd } from '../../get-or-add';
import { readTexts } from '../../text';
import { pathsOf, unitName, type Baseline, type FileBaseline } from '../baseline/baseline';
import type { MutantCase } from '../coverage/mutant-case';
import type { TestFile } from '../runners/runner';
import { filesFor, modelFor, newFileFor, type KnownTestFile } from './destinations';
import type { Subject } from './read/subjects';
import type { TestTarget, Workers } from './serve';
import type { CoveringTest, Destination } from './templates/plan-templates';

export interface SuiteView extends Pick<Workers, 'root' | 'syntax' | 'suite'> {
  baseline: Baseline;
  /** Every source file, and every file at all. */
  sources: string[];
  names: ReadonlySet<string>;
  /** The test files that may be used. */
  units: TestFile[];
  /** Runs these test files unless the present test workers have. */
  measure: (units: TestFile[]) => Promise<FileBaseline[]>;
}

export class TestFiles {
  private readonly added = new Map<string, Destination>();

  private constructor(
    private readonly view: SuiteView,
    /** By their root-relative paths. */
    private readonly files: Map<string, Destination & { unit: TestFile }>,
    /** The test script and the runner's configs. */
    private readonly setUp: string,
  ) {}

  static async read(view: SuiteView): Promise<TestFiles> {
    const { root, baseline, units, suite } = view;
    const texts = await readTexts(units.flatMap(pathsOf));
    const { inSourceTestMarker: marker } = suite.runner.capabilities;
    const files = new Map<string, Destination & { unit: TestFile }>();
    for (const unit of units)
      for (const absolute of pathsOf(unit)) {
        const [file, text] = [relativeTo(root, absolute), texts.get(absolute)];
        // Source is never written, and neither is a file whose bytes its text would not give back.
        if (
          text === undefined ||
          isOutside(file) ||
          text.includes('\uFFFD') ||
          (marker && text.includes(marker))
        )
          continue;
        if (!files.has(file)) files.set(file, { file, text, unit });
      }
    const configs = await readTexts([
      ...baseline.session.configFiles,
      path.join(suite.runner.folder, 'package.json'),
    ]);
    return new TestFiles(view, files, [...configs.values()].join('\n'));
  }

  /** `switches` are those of the subject's functions. */
  filesFor(
    subject: Subject,
    switches: Set<number>,
    gaps: MutantCase[],
  ): { destination: Destination; tests: CoveringTest[]; isHome: boolean }[] {
    const known = this.usesOf(subject.file, switches, new Set(gaps.flatMap(({ owners }) => owners)));
    const { home, others } = filesFor(subject, known, this.view.sources);
    const existing = [...(home ? [home] : []), ...others].flatMap((test) => {
      const destination = this.files.get(test.file);
      return destination ? { destination, tests: test.tests ?? [], isHome: test === home } : [];
    });
    const destination = home ? undefined : this.newHomeFor(subject.file);
    return destination ? [{ destination, tests: [], isHome: true }, ...existing] : existing;
  }

  /** For a test file by its path, whether it exists or not. */
  destinationAt(file: string): Destination | undefined {
    const model =
      this.files.has(file) || this.view.names.has(file)
        ? undefined
        : modelFor(file, [...this.files.values()]);
    return model ? { file, text: '', model: { file: model.file, text: model.text } } : this.files.get(file);
  }

  /** Leaves out those that fail to run. */
  async targetsFor(destinations: Destination[]): Promise<Map<Destination, TestTarget>> {
    const unitOf = ({ file, model }: Destination): TestFile | undefined =>
      this.files.get(model?.file ?? file)?.unit;
    const measured = await this.view.measure(destinations.flatMap((own) => unitOf(own) ?? []));
    const targets = new Map<Destination, TestTarget>();
    for (const destination of new Set(destinations)) {
      const unit = unitOf(destination);
      const own = unit && measured.find(({ file }) => unitName(file) === unitName(unit));
      const { file, text, model } = destination;
      if (own) targets.set(destination, { file, text, model, baseline: own });
    }
    return targets;
  }

  /** Where the runner is given its files by name, it would not run a new one. */
  private newHomeFor(source: string): Destination | undefined {
    const model = modelFor(source, [...this.files.values()]);
    if (!model || this.setUp.includes(path.posix.basename(model.file))) return model;
    const file = newFileFor(source, model.file, [...this.files.keys()], this.view.sources);
    const destination = this.destinationAt(file);
    return destination ? getOrAdd(this.added, file, () => destination) : model;
  }

  private usesOf(source: string, switches: Set<number>, owners: Set<string>): KnownTestFile[] {
    const { root, baseline } = this.view;
    const [covering, loading] = [new Map<string, CoveringTest[]>(), new Set<TestFile>()];
    for (const { file: unit, recordings } of baseline.files)
      for (const { tests, loaded, sharedSwitches } of recordings.slice(0, 1)) {
        if (loaded.includes(path.join(root, source))) loading.add(unit);
        const runsAtLoad = sharedSwitches.some((number) => switches.has(number));
        for (const { file = unit.path, titles, switches: all } of tests) {
          const test = { title: titles.at(-1) ?? '', switches: all.filter((number) => switches.has(number)) };
          if (runsAtLoad || test.switches.length > 0)
            getOrAdd(covering, relativeTo(root, file), () => []).push(test);
        }
      }
    return Array.from(this.files.values(), ({ file, text, unit }) => ({
      file,
      text,
      tests: covering.get(file),
      loadsSource: loading.has(unit),
      isOwner: owners.has(file),
    }));
  }
}
