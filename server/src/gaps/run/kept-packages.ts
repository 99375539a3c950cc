import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { isCodeFile, isTestFile } from '../../files';
import { listProjectFiles } from '../../git';
import { configsAround } from '../cache/configs';
import type { Dependences } from '../cache/dependences';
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

/** What a run uses of one package. */
export interface Package {
  cache: VerdictCache;
  planner: Planner;
  suite: OpenSuite;
  /** From the last baseline. */
  dependences?: Dependences;
  /** The files as the suite last took them in. It reads those in `atStart` only once. */
  seen?: { tree: Tree; files: string[]; atStart: string[] };
}

interface Use {
  record: SuiteRecord;
  /** Whether the tests write a file themselves. */
  isMade: (file: string) => boolean;
}

/** The packages whose runners stay warm between runs. With a limit of 0, none does. */
export class KeptPackages {
  /** The last that a run read, so that the next reads only what has changed. */
  tree?: Tree;
  /** By folder, the latest last. */
  private readonly kept = new Map<string, Package>();
  private readonly uses = new Map<string, Use>();

  constructor(readonly limit = 0) {}

  get hasRoom(): boolean {
    return this.limit > [...this.kept.values()].filter(({ suite }) => suite.isWarm).length;
  }

  noteUse(folder: string, use: Use): void {
    this.uses.set(folder, use);
  }

  /** Whether a change to these root-relative files, which the last run may have seen already, calls for another. */
  async hasNews(root: string, files: string[]): Promise<boolean> {
    const { tree } = this;
    if (!tree) return true;
    const uses = [...this.uses.values()];
    const isOwn = (file: string): boolean => !uses.some(({ isMade }) => isMade(file));
    const isInput = (file: string): boolean =>
      tree.listed.has(file) ||
      uses.some(({ record }) => [...record.units.values()].some(({ inputs }) => inputs.has(file)));
    if (files.some((file) => isOwn(file) && isInput(file) && !tree.disk.isSettled(file))) return true;
    const now = new Disk(root);
    const isListedOtherwise = (folder: string): boolean =>
      isInput(folder) && now.digestOf(folder) !== tree.disk.digestOf(folder);
    const folders = new Set(files.filter(isOwn).map((file) => `${path.posix.dirname(file)}/`));
    if ([...folders].some(isListedOtherwise)) return true;
    const isRelinked = (file: string): boolean =>
      tree.links.get(file) !== (existsSync(path.join(root, file)) ? targetOf(root, file) : undefined);
    const isNewTest = (file: string): boolean =>
      isTestFile(file) && isCodeFile(file) && !tree.names.has(file) && existsSync(path.join(root, file));
    if (files.some((file) => isOwn(file) && (isRelinked(file) || isNewTest(file)))) return true;
    // An event may name only the folder of the files that came or went.
    const listed = new Set(await listProjectFiles(root));
    return [...listed, ...tree.listed].some(
      (file) => listed.has(file) !== tree.listed.has(file) && isOwn(file),
    );
  }

  /** It is the caller's until `keep`. */
  async take(
    runner: TestRunner,
    context: Omit<RunnerContext, 'scratch' | 'signal'>,
    workers: number,
  ): Promise<Package> {
    const setUp = await setUpOf(runner, context.node);
    const known = this.kept.get(runner.folder);
    this.kept.delete(runner.folder);
    if (
      known?.cache.setUp === setUp &&
      known.suite.context.node === context.node &&
      known.suite.workers === workers
    )
      return known;
    await known?.suite.close();
    const cache = await VerdictCache.open(context.root, runner.folder, setUp);
    return { cache, planner: new Planner(), suite: await OpenSuite.create(runner, context, workers) };
  }

  async keep(folder: string, one: Package): Promise<void> {
    if (!one.suite.isWarm || one.suite.context.signal.aborted) {
      await one.suite.close();
      return;
    }
    this.kept.set(folder, one);
    for (const [oldest, { suite }] of [...this.kept].slice(0, Math.max(0, this.kept.size - this.limit))) {
      this.kept.delete(oldest);
      await suite.close();
    }
  }

  async close(): Promise<void> {
    const all = [...this.kept.values()];
    this.kept.clear();
    await Promise.all(all.map(({ suite }) => suite.close()));
  }
}

/** What the suite's processes have used outside the runs of single test files. */
export function loggedInputs({ suite }: Package): Record<InputScope, string[]> {
  return readInputLog(inputLogIn(suite.context.scratch));
}

/** Notes how the files are that the suite has taken in, or may have. */
export function noteSeen(one: Package, tree: Tree, folder: string): void {
  const namesOf = (inputs: string[]): string[] => one.dependences?.inputsAmong(inputs.filter(isPath)) ?? [];
  const used = one.suite.used.filter(isPath);
  const { shared, unhosted } = loggedInputs(one);
  const configs = configsAround(tree, [path.join(folder, 'package.json'), ...used]).map((file) =>
    nameIn(tree, file),
  );
  const atStart = [...configs, ...namesOf(shared), DATE];
  const files = [...new Set([...tree.listed, ...namesOf([...used, ...unhosted])])];
  for (const file of [...files, ...atStart]) tree.disk.look(file);
  one.seen = { tree, files, atStart };
}

/** The absolute paths that have changed under a warm suite. After a new file, config, package or day it starts anew. */
export async function changesUnder({ seen, suite, dependences }: Package, tree: Tree): Promise<string[]> {
  if (!seen) return [];
  const hasChanged = (file: string): boolean => !seen.tree.disk.isSettled(file);
  const isReshaped =
    seen.tree.namesDigest !== tree.namesDigest || (dependences && !layoutHolds(dependences.layout, tree));
  if (isReshaped || seen.atStart.some(hasChanged)) {
    await suite.rest();
    await rm(inputLogIn(suite.context.scratch), { force: true });
  }
  return seen.files
    .filter(hasChanged)
    .map((file) => path.resolve(tree.root, file) + (file.endsWith('/') ? path.sep : ''));
}
