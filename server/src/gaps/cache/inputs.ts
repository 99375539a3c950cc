import path from 'node:path';
import { CONFIG_FILE } from '../../config';
import { isCodeFile, isOutside, isTestFile, LOCK_FILES, relativeTo } from '../../files';
import { listProjectFiles, type Edits } from '../../git';
import { digest, readTextIfPresent } from '../../text';
import { ABSENT, Disk } from './disk';
import type { FileResult, GapResults } from '../model';

// What verdicts depend on besides their own file, and whether it still is what it was.

const ALWAYS = [CONFIG_FILE, 'package.json', 'tsconfig.json', ...Object.keys(LOCK_FILES)];

/** `used` holds absolute paths; the package in `folder` adds its manifest, configs and lock file. */
export function inputsOf(root: string, disk: Disk, folder: string, used: string[]): FileResult['inputs'] {
  const always = [root, folder].flatMap((owner) => ALWAYS.map((name) => path.join(owner, name)));
  const files = [...new Set([...used, ...always].map((file) => relativeTo(root, file)))];
  return Object.fromEntries(
    files.toSorted().flatMap((file) => (isOutside(file) ? [] : [[file, disk.digestOf(file)]])),
  );
}

export async function readTestFiles(root: string, listed: Iterable<string>): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const file of listed)
    if (isTestFile(file) && isCodeFile(file))
      texts.set(file, (await readTextIfPresent(path.join(root, file))) ?? '');
  return texts;
}

/** For each test file, a digest of what it imports and owns. Only by more of that can it start to bear on a file. */
export function importsOfTests(texts: ReadonlyMap<string, string>): Record<string, string> {
  const named = /\b(?:from|import|require|mock)\s*\(?\s*(['"`]).*?\1|@owns .*/g;
  return Object.fromEntries(Array.from(texts, ([file, text]) => [file, digest(String(text.match(named)))]));
}

/**
 * Looks at the disk once, for any number of questions. For a file of `results`, the answer is the first other file
 * whose change could have changed a verdict in it. `overlays` stand in for files.
 */
export function inputChecker(
  root: string,
  overlays: Edits = new Map(),
): (
  results: Pick<GapResults, 'testFiles'> & { files: Record<string, Pick<FileResult, 'inputs'>> },
  file: string,
) => Promise<string | undefined> {
  const disk = new Disk(root);
  let imports: Promise<Record<string, string>> | undefined;
  return async (results, file) => {
    const result = results.files[file];
    const inputs = result?.inputs ?? {};
    const digests = await disk.digestsOf(Object.keys(inputs));
    for (const [input, text] of overlays)
      if (digests.has(input)) digests.set(input, text === null ? ABSENT : digest(text));
    const changed = [...digests].find(([input, now]) => input !== file && now !== inputs[input])?.[0];
    if (changed || !result) return changed;
    const now = await (imports ??= listProjectFiles(root)
      .then((listed) => readTestFiles(root, listed))
      .then((texts) => importsOfTests(withOverlays(texts, overlays))));
    return Object.keys(now).find((test) => now[test] !== results.testFiles[test]);
  };
}

function withOverlays(tests: Map<string, string>, overlays: Edits): Map<string, string> {
  for (const [file, text] of overlays) {
    if (text === null) tests.delete(file);
    else if (isTestFile(file) && isCodeFile(file)) tests.set(file, text);
  }
  return tests;
}
