import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { isCodeFile, isTestFile } from '../../files';
import { listProjectFiles } from '../../git';
import { configsAround } from '../cache/configs';
import { inputFilter, type Dependencies } from '../cache/dependencies';
import { layoutHolds } from '../cache/layout';
import { setUpOf } from '../cache/set-up';
import type { SuiteRecord } from '../cache/suite-keys';
import { nameIn, type Tree } from '../cache/tree';
import { VerdictCache } from '../cache/verdict-cache';
import { targetOf } from '../cache/walk';
import { Disk } from '../cache/disk';
import { OpenSuite } from '../baseline/open-suite';
import { Planner } from '../plan/planner';
import { inputLogIn, readInputLog, type InputScope } from '../probe/node/inputs/input-log';
import { DATE, isPath } from '../probe/node/inputs/input-names';
import type { RunnerContext, TestRunner } from '../runners/runner';
import { makeScratch } from '../scratch';

/** What a run uses of one package, and what can be kept for the next run. */
export interface OpenPackage {
  cache: VerdictCache;
  planner: Planner;
  suite: OpenSuite;
  /** From the last baseline. */
  dependencies?: Dependencies;
  /** The files as they were when the runner last used them. It reads those in `readAtStart` only when it starts. */
  seen?: { tree: Tree; files: string[]; readAtStart: string[] };
}

interface PackageInputs {
  record: SuiteRecord;
  isWrittenByTests: (file: string) => boolean;
}

/** The packages whose runners stay warm between runs. With a limit of 0, none does. */
export class PackagePool {
  /** The project as the last run read it, so that the next run reads only what has changed. */
  tree?: Tree;
  /** By folder. The one that was used last comes last. */
  private readonly warm = new Map<string, OpenPackage>();
  private readonly uses = new Map<string, PackageInputs>();

  constructor(readonly limit = 0) {}

  get hasRoom(): boolean {
    return this.limit > [...this.warm.values()].filter(({ suite }) => suite.isWarm).length;
  }

  isWarm({ folder }: TestRunner): boolean {
    return this.warm.has(folder);
  }

  /** Whether an earlier run of this process has got a baseline of the package. */
  hasPassed({ folder }: TestRunner): boolean {
    return this.uses.has(folder);
  }

  noteInputs(folder: string, use: PackageInputs): void {
    this.uses.set(folder, use);
  }

  /** Whether a change to these root-relative files calls for another run. The last run may have seen it already. */
  async needsRun(root: string, files: string[]): Promise<boolean> {
    const { tree } = this;
    if (!tree) return true;
    const uses = [...this.uses.values()];
    const isByUser = (file: string): boolean => !uses.some(({ isWrittenByTests }) => isWrittenByTests(file));
    const isInput = (file: string): boolean =>
      tree.listed.has(file) ||
      uses.some(({ record }) => [...record.units.values()].some(({ inputs }) => inputs.has(file)));
    if (files.some((file) => isByUser(file) && isInput(file) && !tree.disk.isSettled(file))) return true;
    const now = new Disk(root);
    const hasOtherEntries = (folder: string): boolean =>
      isInput(folder) && now.digestOf(folder) !== tree.disk.digestOf(folder);
    const folders = new Set(files.filter(isByUser).map((file) => `${path.posix.dirname(file)}/`));
    if ([...folders].some(hasOtherEntries)) return true;
    const isRelinked = (file: string): boolean =>
      tree.links.get(file) !== (existsSync(path.join(root, file)) ? targetOf(root, file) : undefined);
    const isNewTest = (file: string): boolean =>
      isTestFile(file) && isCodeFile(file) && !tree.names.has(file) && existsSync(path.join(root, file));
    if (files.some((file) => isByUser(file) && (isRelinked(file) || isNewTest(file)))) return true;
    // An event may name only the folder of the files that came or went.
    const listed = new Set(await listProjectFiles(root));
    return [...listed, ...tree.listed].some(
      (file) => listed.has(file) !== tree.listed.has(file) && isByUser(file),
    );
  }

  /** The package belongs to the caller until it is handed back with `release`. */
  async take(
    runner: TestRunner,
    context: Omit<RunnerContext, 'scratch' | 'signal'>,
    { workers, build }: { workers: number; build: string },
  ): Promise<OpenPackage> {
    const setUp = await setUpOf(runner, context, build);
    const known = this.warm.get(runner.folder);
    this.warm.delete(runner.folder);
    if (
      known?.cache.setUp === setUp &&
      known.suite.context.node === context.node &&
      known.suite.workers === workers
    ) {
      // The same runner, but it may have listed the test files for its fresh runs.
      known.suite.runner = runner;
      return known;
    }
    await known?.suite.close();
    const cache = await VerdictCache.open(context.root, runner.folder, setUp);
    const suite = new OpenSuite(runner, { ...context, scratch: await makeScratch() }, workers);
    return { cache, planner: new Planner(), suite };
  }

  async release(pkg: OpenPackage): Promise<void> {
    if (!pkg.suite.isWarm || pkg.suite.context.signal.aborted) {
      await pkg.suite.close();
      return;
    }
    this.warm.set(pkg.suite.runner.folder, pkg);
    for (const [oldest, { suite }] of [...this.warm].slice(0, Math.max(0, this.warm.size - this.limit))) {
      this.warm.delete(oldest);
      await suite.close();
    }
    pkg.suite.prepareNextRun();
  }

  async close(): Promise<void> {
    const all = [...this.warm.values()];
    this.warm.clear();
    await Promise.all(all.map(({ suite }) => suite.close()));
  }
}

/** What the suite's processes have used outside the runs of single test files. */
export function loggedInputs({ suite }: OpenPackage): Record<InputScope, string[]> {
  return readInputLog(inputLogIn(suite.context.scratch));
}

/** Records the state of every file that the warm runner may have read. */
export function rememberFiles(pkg: OpenPackage, tree: Tree): void {
  const { folder } = pkg.suite.runner;
  // A run that was refused or superseded early has no dependencies yet.
  const { inputsAmong } = pkg.dependencies ?? inputFilter(tree, []);
  const namesOf = (inputs: string[]): string[] => inputsAmong(inputs.filter(isPath));
  const used = pkg.suite.used.filter(isPath);
  const { shared, outsideWorkers } = loggedInputs(pkg);
  const configs = configsAround(tree, [path.join(folder, 'package.json'), ...used]).map((file) =>
    nameIn(tree, file),
  );
  const readAtStart = [...configs, ...namesOf(shared), DATE];
  const files = [...new Set([...tree.listed, ...namesOf([...used, ...outsideWorkers])])];
  for (const file of [...files, ...readAtStart]) tree.disk.look(file);
  pkg.seen = { tree, files, readAtStart };
}

/** Tells a warm suite which files have changed. After a new file, config, package or day, its runner starts anew. */
export async function passOnChanges({ seen, suite, dependencies }: OpenPackage, tree: Tree): Promise<void> {
  if (!seen) return;
  const hasChanged = (file: string): boolean => !seen.tree.disk.isSettled(file);
  const hasOtherLayout =
    seen.tree.namesDigest !== tree.namesDigest || (dependencies && !layoutHolds(dependencies.layout, tree));
  if (hasOtherLayout || seen.readAtStart.some(hasChanged)) {
    await suite.stopRunner();
    await rm(inputLogIn(suite.context.scratch), { force: true });
  }
  const absolute = (file: string): string =>
    path.resolve(tree.root, file) + (file.endsWith('/') ? path.sep : '');
  suite.noteChanges(seen.files.filter(hasChanged).map(absolute));
}
