import path from 'node:path';
import { findUp, isTestFile } from '../../files';
import { changedSince } from '../../git';
import type { LeftOutFile } from '../model';

/** The left-out files that a change may affect. No baseline shows which tests run them, so any test of their package counts. */
export async function touchedSince(
  root: string,
  revision: string,
  files: LeftOutFile[],
): Promise<LeftOutFile[]> {
  const changed = new Set((await changedSince(root, revision)).map(({ file }) => file));
  const packageOf = (file: string): string | undefined => findUp(path.join(root, file, '..'), 'package.json');
  const withChangedTests = new Set([...changed].filter(isTestFile).map(packageOf));
  return files.filter(({ file }) => changed.has(file) || withChangedTests.has(packageOf(file)));
}
