// What git does not list, and yet decides which tests a runner finds and which file an import gets.
import path from 'node:path';
import { foldersAbove, isCodeFile } from '../../files';
import { digest } from '../../text';
import type { Tree } from './tree';

const IN_DOT_FOLDER = /(?:^|\/)\.[^/]+\//;

export interface IgnoredLayout {
  /** The tests write these paths and in these folders, so nothing there counts. */
  made: string[];
  /** A digest of every link and its target. */
  links: string;
  /** The code that git ignores. Any of it may match the runner's pattern for tests. */
  ignoredCode: Set<string>;
}

/** `written` names the files that the tests write. */
export function layoutOf(tree: Tree, written: string[]): IgnoredLayout {
  const listedFolders = new Set(['.', ...[...tree.listed].flatMap(foldersAbove)]);
  const made = new Set(
    written.map((name) => (listedFolders.has(path.posix.dirname(name)) ? name : path.posix.dirname(name))),
  );
  return without(tree, [...made]);
}

/** Ignored code that has gone does not matter here: if a test used it, it is among that test's inputs. */
export function layoutHolds({ made, links, ignoredCode }: IgnoredLayout, tree: Tree): boolean {
  const now = without(tree, made);
  return now.links === links && [...now.ignoredCode].every((name) => ignoredCode.has(name));
}

function without({ names, listed, links }: Tree, made: string[]): IgnoredLayout {
  const skipped = new Set(made);
  const counts = (name: string): boolean => ![name, ...foldersAbove(name)].some((one) => skipped.has(one));
  // Tools keep their output in dot folders, under names that change all the time.
  const code = [...names].filter(
    (name) => !listed.has(name) && isCodeFile(name) && !IN_DOT_FOLDER.test(name),
  );
  const targets = [...links].filter(([name]) => counts(name)).map((link) => link.join('\0'));
  return { made, links: digest(targets.toSorted().join('\0')), ignoredCode: new Set(code.filter(counts)) };
}
