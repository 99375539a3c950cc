import path from 'node:path';
import { findUp, isTestFile } from '../../files';

/**
 * The build output of a source file's package that the tests load, if there is any.
 * Paths are root-relative. `listed` holds the files that git does not ignore.
 */
export function builtOutputOf(
  root: string,
  file: string,
  used: string[],
  listed: ReadonlySet<string>,
): string | undefined {
  const packageOf = (other: string): string | undefined =>
    findUp(path.dirname(path.join(root, other)), 'package.json');
  const isBuilt = (other: string): boolean => {
    if (!/\.[cm]?js$/.test(other) || isTestFile(other) || /(?:^|\/)\./.test(other)) return false;
    const isCompiledCopy = /\.[cm]?tsx?$/.test(file) && path.parse(other).name === path.parse(file).name;
    const inOutputFolder =
      /(?:^|\/)(?:dist|build|out)\//.test(other) ||
      (!listed.has(other) && /(?:^|\/)(?:lib|esm?|cjs)\//.test(other));
    return inOutputFolder || (isCompiledCopy && (!listed.has(other) || !used.includes(file)));
  };
  return used.find((other) => other !== file && isBuilt(other) && packageOf(other) === packageOf(file));
}
