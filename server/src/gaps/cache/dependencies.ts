import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isOutside, isSourceFile, relativeTo } from '../../files';
import { digest } from '../../text';
import { pathsOf, type Baseline } from '../baseline/baseline';
import { spellingsOf } from '../probe/node/inputs/failed-imports';
import type { InputScope } from '../probe/node/inputs/input-log';
import { ALL_VARIABLES, DATE, FAILING, isPath, SERVER } from '../probe/node/inputs/input-names';
import { sourceReadByPrograms } from '../confine/source-for-programs';
import { effectsOf, usesServer, type TimedEffect } from '../probe/core/effects';
import { TOOL_CACHE } from '../runners/patterns';
import type { TestFile } from '../runners/runner';
import { configsAround, variablesInEnvFiles } from './configs';
import { layoutOf, type IgnoredLayout } from './layout';
import { nameIn, type Tree } from './tree';

/** What one test file depends on, or what all of them share. Files are named by `nameIn`. */
export interface TestDependencies {
  name: string;
  /** Absent for what all test files share, and for those that only a fresh run can run. */
  unit?: TestFile;
  tests: string[];
  /** Changes when the same inputs make another program, as when a new file takes over an import. */
  shape: string;
  /** Files, folder listings, variables and the date. They can grow, as a mutant can make the tests use more. */
  inputs(): Set<string>;
  /** Those of the inputs that are files of the project, and that the baseline was seen to use. */
  projectFiles: string[];
}

/** The one record of what results depend on. The cache keeps all of it, and a stored result keeps its project files. */
export interface Dependencies {
  shared: TestDependencies;
  units: TestDependencies[];
  /** What the import graph has read, to rule out the test files that did not run. */
  scanned: string[];
  layout: IgnoredLayout;
  /** The date of such a file says nothing. */
  isWrittenByTests: (name: string) => boolean;
  /** The names of those absolute paths that can be inputs. An input that is no file keeps its name. */
  inputsAmong: (files: string[]) => string[];
}

/** The project files that these test files, given by their absolute paths, depend on. */
export function projectFilesOf({ shared, units, inputsAmong }: Dependencies, testFiles: string[]): string[] {
  const names = new Set(inputsAmong(testFiles));
  const own = units.filter(({ tests }) => tests.some((test) => names.has(test)));
  return [shared, ...own].flatMap(({ projectFiles }) => projectFiles);
}

/** Unlike `unitName`, it is the same in a copy of the project. */
export function nameOfUnit(tree: Tree, { group, path: file }: TestFile): string {
  return `${group} ${nameIn(tree, file)}`;
}

const MAX_PATH = 4096;
const SYSTEM = /^\/(?:proc|dev|sys)\//;

export function dependenciesOf(
  tree: Tree,
  folder: string,
  { files, broken, freshOnly, session, use, mainProcess }: Baseline,
  scanned: string[],
  logged: () => Record<InputScope, string[]>,
): Dependencies {
  const recordings = files.flatMap((baseline) => baseline.recordings);
  const written = [...recordings, ...freshOnly.map(({ run }) => run)].flatMap((run) => run.written);
  const { isWrittenByTests, inputsAmong } = inputFilter(tree, written);
  const layout = layoutOf(
    tree,
    written.map((file) => nameIn(tree, file)).filter((name) => !path.isAbsolute(name)),
  );
  const testFiles = [...session.testFiles.flatMap(pathsOf), ...freshOnly.flatMap(({ run }) => run.testFiles)];
  const modules = new Set([...testFiles, ...scanned, ...recordings.flatMap(({ loaded }) => loaded)]);

  // Another program can read any file, any variable and the clock unseen. We assume only that it reads no Markdown and no other test.
  const tests = new Set(inputsAmong(testFiles));
  const anyFile = [...tree.listed].filter((file) => !file.endsWith('.md') && !tests.has(file));
  const anyName = digest(anyFile.filter((file) => !isWrittenByTests(file)).join('\0'));
  // The tests change the listing of a folder that they write in. The project's own files in it count in its place.
  const ownFilesIn = (used: string[]): string[] => {
    const folders = new Set(
      used
        .filter((file) => file.endsWith(path.sep))
        .map((file) => nameIn(tree, file))
        .filter(isWrittenByTests),
    );
    return folders.size === 0
      ? []
      : [...tree.listed].filter(
          (file) => folders.has(`${path.posix.dirname(file)}/`) && !isWrittenByTests(file),
        );
  };
  const unseen = (): string[] => [...anyFile, ALL_VARIABLES, DATE, ...inputsAmong(logged().outsideWorkers)];
  // Git lists no new file in an ignored folder, yet a new file there may take over an import.
  const shadowingPathsOf = (loaded: string[]): string[] =>
    loaded
      .filter((file) => !tree.listed.has(nameIn(tree, file)))
      .flatMap((file) => (path.parse(file).name === 'index' ? [file, path.dirname(file)] : [file]))
      .flatMap(spellingsOf);
  const readByPrograms = (effects: TimedEffect[], read: string[]): string[] =>
    effectsOf(effects, 'handed').length === 0
      ? []
      : anyFile
          .map((file) => path.join(tree.root, file))
          .filter(sourceReadByPrograms(tree.root, effects, read));
  const projectFilesAmong = (used: string[]): string[] =>
    inputsAmong(used).filter((name) => isPath(name) && !path.isAbsolute(name) && !isWrittenByTests(name));
  const describe = (
    { name, unit, tests: own }: Pick<TestDependencies, 'name' | 'unit' | 'tests'>,
    shape: [loaded: string[], rest: number | string],
    read: string[],
    used: () => string[],
    readsUnseen: boolean,
  ): TestDependencies => ({
    name,
    unit,
    tests: inputsAmong(own),
    shape: digest(
      JSON.stringify([
        inputsAmong(shape[0]).toSorted(),
        shape[1],
        readsUnseen && anyName,
        ownFilesIn(used()),
      ]),
    ),
    inputs: () => new Set([...inputsAmong([...own, ...used()]), ...(readsUnseen ? unseen() : [])]),
    // `used` also has every path that was tried for an import, so only its existing files count.
    projectFiles: [
      ...projectFilesAmong([...own, ...shape[0], ...read]),
      ...projectFilesAmong(used()).filter((file) => tree.names.has(file)),
    ],
  });

  const loaded = [...session.configFiles, ...session.setupFiles, ...mainProcess.loaded];
  const configs = configsAround(tree, [path.join(folder, 'package.json'), ...loaded]);
  const setUp = [...configs, ...loaded];
  // Not shared, as what is shared must not depend on which test files have run.
  const ownConfigsAround = (used: string[]): string[] =>
    configsAround(tree, used).filter((file) => !configs.includes(file));
  const identityOf = (unit: TestFile): Pick<TestDependencies, 'name' | 'unit' | 'tests'> => ({
    name: nameOfUnit(tree, unit),
    unit,
    tests: pathsOf(unit),
  });

  const inWorkers = files.map((baseline): TestDependencies => {
    const { file: unit, recordings: own, usesSharedResources, effects, setAside, remembered } = baseline;
    if (remembered)
      return {
        ...identityOf(unit),
        ...remembered,
        tests: inputsAmong(pathsOf(unit)),
        inputs: () => new Set(),
      };
    const read = own.flatMap(({ readFromDisk }) => readFromDisk);
    const ownModules = [...(unit.members ?? []), ...(own[0]?.loaded ?? [])];
    const ownConfigs = ownConfigsAround([unit.path, ...ownModules]);
    const fixed = [
      ...read,
      ...readByPrograms(effects, read),
      ...shadowingPathsOf(own[0]?.loaded ?? []),
      ...ownConfigs,
      ...variablesInEnvFiles(ownConfigs),
      ...(usesServer(effects) ? [SERVER] : []),
      ...(setAside.length > 0 ? [FAILING] : []),
    ];
    return describe(
      identityOf(unit),
      [ownModules, JSON.stringify([own[0]?.tests.length, inputsAmong(ownConfigs).toSorted()])],
      read,
      () => [...fixed, ...use.of(unit)],
      usesSharedResources || inputsAmong(read).some(isSourceFile),
    );
  });
  const failing = broken.map(({ file: unit }) =>
    describe(identityOf(unit), [[], 0], [], () => [FAILING, ...use.of(unit)], false),
  );
  const inFreshRuns = freshOnly.map(({ run }, index) => {
    const { testFiles: own, testsRun, read, effects, failures = [] } = run;
    const used = [
      ...read,
      ...readByPrograms(effects, read),
      ...ownConfigsAround(own),
      ...(usesServer(effects) ? [SERVER] : []),
      ...(failures.length > 0 ? [FAILING] : []),
    ];
    return describe({ name: `fresh ${index}`, tests: own }, [own, testsRun], read, () => used, true);
  });
  const ofRunner = (): string[] =>
    [...mainProcess.used, ...use.byRunner, ...logged().shared].filter((file) => !modules.has(file));
  const shared = {
    ...describe(
      { name: '', tests: [] },
      [setUp, layout.links],
      [],
      () => [...setUp, ...variablesInEnvFiles(setUp), ...mainProcess.readFromDisk, ...ofRunner()],
      false,
    ),
    // What the runner reads depends on its own caches, and a config that git ignores differs between machines.
    // Stored results must agree across both, as shards are compared by them.
    projectFiles: [
      ...projectFilesAmong([...loaded, ...mainProcess.readFromDisk]),
      ...projectFilesAmong(configs).filter((name) => tree.listed.has(name)),
    ],
  };
  const units = [...inWorkers, ...failing, ...inFreshRuns];
  return {
    shared,
    units,
    scanned: inputsAmong([...scanned, ...ownConfigsAround(scanned)]),
    layout,
    isWrittenByTests,
    inputsAmong,
  };
}

/** Tells inputs from what the tests make themselves, and from what belongs to the machine or to us. */
export function inputFilter(
  tree: Tree,
  written: string[],
): Pick<Dependencies, 'isWrittenByTests' | 'inputsAmong'> {
  const made = new Set(written.map((file) => nameIn(tree, file)));
  const besideMade = new Set([...made].map((name) => path.posix.dirname(name)));
  const isWritten = (name: string): boolean =>
    made.has(name) || (name !== path.posix.dirname(name) && isWritten(path.posix.dirname(name)));
  // A mutant may write new files beside those of the baseline.
  const isWrittenByTests = (name: string): boolean =>
    isWritten(name) ||
    (!tree.names.has(name) &&
      besideMade.has(name.endsWith('/') ? name.slice(0, -1) : path.posix.dirname(name)));
  const foreign = [tmpdir(), realpathSync.native(tmpdir())];
  const isInput = (file: string, name: string): boolean => {
    // Tests of a file server ask for such paths. No system has a file there.
    if (file.length > MAX_PATH) return false;
    if (!isOutside(relativeTo(__dirname, file)) || TOOL_CACHE.test(name)) return false;
    if (path.isAbsolute(name))
      return !SYSTEM.test(name) && foreign.every((temp) => isOutside(relativeTo(temp, file)));
    return tree.listed.has(name) || !isWrittenByTests(name);
  };
  const known = new Map<string, string | undefined>();
  const inputsAmong = (files: string[]): string[] =>
    [...new Set(files)].flatMap((file) => {
      if (!isPath(file)) return file;
      if (!known.has(file)) {
        const name = nameIn(tree, file);
        known.set(file, isInput(file, name) ? name : undefined);
      }
      return known.get(file) ?? [];
    });
  return { isWrittenByTests, inputsAmong };
}
