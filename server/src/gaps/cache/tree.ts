import path from 'node:path';
import { findUp, isCodeFile, isOutside, isTestFile, LOCK_FILES, relativeTo } from '../../files';
import { listProjectFiles } from '../../git';
import { digest } from '../../text';
import { Disk } from './disk';
import { walk } from './walk';

/** Left by editors, systems and other tools, and never what a runner or an import finds. */
const LITTER = /(?:\.(?:sw[a-p]|log|tsbuildinfo)|~|\.DS_Store)$/;

/** The project at the start of a run. */
export interface Tree {
  root: string;
  /** The root, or the root of the monorepo that the project is a package of. */
  top: string;
  disk: Disk;
  /** The files that git does not ignore. */
  listed: ReadonlySet<string>;
  /** All files, also those that git ignores. */
  names: ReadonlySet<string>;
  /** The target of each symbolic link. */
  links: ReadonlyMap<string, string>;
  /** Sorted, and without litter. Any new one may be a test, a mock or a config, or take over an import. For ignored folders, see also `IgnoredLayout`. */
  meaningfulNames: string[];
  namesDigest: string;
}

export async function readTree(root: string, earlier?: Tree): Promise<Tree> {
  const disk = new Disk(root, earlier?.disk);
  const top =
    Object.keys(LOCK_FILES)
      .map((lock) => findUp(root, lock) ?? '')
      .toSorted((a, b) => b.length - a.length)[0] || root;
  const [listed, { files: found, links }] = await Promise.all([listProjectFiles(root), walk(root, top)]);
  const folders = new Set(listed.map((file) => path.posix.dirname(file)));
  const counts = (name: string): boolean =>
    folders.has(path.posix.dirname(name)) ? !LITTER.test(name) : isTestFile(name) && isCodeFile(name);
  const meaningfulNames = found.filter(counts).toSorted();
  return {
    root,
    top,
    disk,
    listed: new Set(listed),
    names: new Set(found),
    links,
    meaningfulNames,
    namesDigest: digest(meaningfulNames.join('\0')),
  };
}

/** Root-relative wherever the file moves with the project, so that a copy of it elsewhere has the same names. */
export function nameIn({ root, top }: Tree, absolute: string): string {
  const name = isOutside(relativeTo(top, absolute))
    ? path.resolve(absolute)
    : relativeTo(root, absolute) || '.';
  return absolute.endsWith(path.sep) ? `${name}/` : name;
}
