import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isOutside, isSourceFile, relativeTo } from '../../files';
import { digest } from '../../text';
import { pathsOf, type Baseline } from '../baseline/baseline';
import { spellingsOf } from '../probe/node/inputs/failed-imports';
import type { InputScope } from '../probe/node/inputs/input-log';
import { ALL_VARIABLES, DATE, isPath, SERVER } from '../probe/node/inputs/input-names';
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

const MAX_PATH = 4096;
const SYSTEM = /^\/(?:proc|dev|sys)\//;

export function dependenciesOf(
  tree: Tree,
  folder: string,
  { files, freshOnly, session, use, mainProcess }: Baseline,
  logged: () => Record<InputScope, string[]>,
): Dependencies {
  const recordings = files.flatMap((baseline) => baseline.recordings);
  const written = [...recordings, ...freshOnly.map(({ run }) => run)].flatMap((run) => run.written);
  const { isWrittenByTests, inputsAmong } = inputFilter(tree, written);
  const layout = layoutOf(
    tree,
    written.map((file) => nameIn(tree, file)).filter((name) => !path.isAbsolute(name)),
  );
  const testFiles = [
    ...files.flatMap(({ file }) => pathsOf(file)),
    ...freshOnly.flatMap(({ run }) => run.testFiles),
  ];
  const modules = new Set([...testFiles, ...recordings.flatMap(({ loaded }) => loaded)]);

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

  const inWorkers = files.map(({ file: unit, recordings: own, usesSharedResources, effects }) => {
    const read = own.flatMap(({ readFromDisk }) => readFromDisk);
    const fixed = [...read, ...readByPrograms(effects, read), ...shadowingPathsOf(own[0]?.loaded ?? [])];
    return describe(
      { name: `${unit.group} ${nameIn(tree, unit.path)}`, unit, tests: pathsOf(unit) },
      [[...(unit.members ?? []), ...(own[0]?.loaded ?? [])], own[0]?.tests.length ?? 0],
      read,
      () => [...fixed, ...use.of(unit), ...(usesServer(effects) ? [SERVER] : [])],
      usesSharedResources || inputsAmong(read).some(isSourceFile),
    );
  });
  const inFreshRuns = freshOnly.map(({ run: { testFiles: own, testsRun, read, effects } }, index) => {
    const used = [...read, ...readByPrograms(effects, read), ...(usesServer(effects) ? [SERVER] : [])];
    return describe({ name: `fresh ${index}`, tests: own }, [own, testsRun], read, () => used, true);
  });
  const configs = configsAround(tree, [path.join(folder, 'package.json'), ...modules]);
  const loaded = [...session.configFiles, ...session.setupFiles, ...mainProcess.loaded];
  const setUp = [...configs, ...loaded];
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
  return { shared, units: [...inWorkers, ...inFreshRuns], layout, isWrittenByTests, inputsAmong };
}

/** Tells inputs from what the tests make themselves, and from what belongs to the machine or to us. */
function inputFilter(tree: Tree, written: string[]): Pick<Dependencies, 'isWrittenByTests' | 'inputsAmong'> {
  const made = new Set(written.map((file) => nameIn(tree, file)));
  const besideMade = new Set([...made].map((name) => path.posix.dirname(name)));
  const isWritten = (name: string): boolean =>
    made.has(name) || (name !== path.posix.dirname(name) && isWritten(path.posix.dirname(name)));
  // A mutant may write new files beside those of the baseline.
  const isWrittenByTests = (name: string): boolean =>
    isWritten(name) ||
    (!tree.names.has(name) &&
      besideMade.has(name.endsWith('/') ? name.slice(0, -1) : path.posix.dirname(name)));
  const foreign = [tmpdir(), realpathSync(tmpdir())];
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
