import path from 'node:path';
import { CONFIG_FILE } from '../../config';
import { isCodeFile, isOutside, isTestFile, LOCK_FILES, relativeTo } from '../../files';
import { listProjectFiles, type Edits } from '../../git';
import { digest, readTextIfPresent, readTexts } from '../../text';
import { ABSENT, digestOfContent, Disk } from './disk';
import type { FileResult, GapResults } from '../model';

/** All that the verdicts on one file depend on. */
export interface ResultInputs extends Pick<FileResult, 'source' | 'inputs'>, Pick<GapResults, 'testFiles'> {
  file: string;
}

const ALWAYS = [CONFIG_FILE, 'package.json', 'tsconfig.json', ...Object.keys(LOCK_FILES)];

/** `used` holds root-relative paths; the package in `folder` adds its manifest, configs and lock file. */
export function inputsOf(root: string, disk: Disk, folder: string, used: string[]): FileResult['inputs'] {
  const always = [root, folder].flatMap((owner) => ALWAYS.map((name) => path.join(owner, name)));
  const files = [...new Set([...used, ...always.map((file) => relativeTo(root, file))])];
  return Object.fromEntries(
    files.toSorted().flatMap((file) => (isOutside(file) ? [] : [[file, disk.digestOf(file)]])),
  );
}

export async function readTestFiles(root: string, listed: Iterable<string>): Promise<Map<string, string>> {
  const tests = [...listed].filter((file) => isTestFile(file) && isCodeFile(file));
  const texts = await readTexts(tests.map((file) => path.join(root, file)));
  return new Map(tests.map((file) => [file, texts.get(path.join(root, file)) ?? '']));
}

/** For each test file, a digest of what it imports and owns. A test can only start covering a file by adding an import. */
export function importsOfTests(texts: ReadonlyMap<string, string>): Record<string, string> {
  const named = /\b(?:from|import|require|mock)\s*\(?\s*(['"`]).*?\1|@owns .*/g;
  return Object.fromEntries(Array.from(texts, ([file, text]) => [file, digest(String(text.match(named)))]));
}

/**
 * Compares the dependencies of results with the project. Each file is read once, so make a new one after a change.
 * `overlays` stand in for files.
 */
export class ChangeFinder {
  private readonly disk: Disk;
  private readonly texts = new Map<string, Promise<string | undefined>>();
  private readonly answers = new WeakMap<ResultInputs, Promise<string | undefined>>();
  private testImports?: Promise<Record<string, string>>;

  constructor(
    private readonly root: string,
    private readonly overlays: Edits = new Map(),
  ) {
    this.disk = new Disk(root);
  }

  async textOf(file: string): Promise<string | undefined> {
    if (this.overlays.has(file)) return this.overlays.get(file) ?? undefined;
    if (!this.texts.has(file)) this.texts.set(file, readTextIfPresent(path.join(this.root, file)));
    return this.texts.get(file);
  }

  /** The first file whose change could have changed a verdict. If there is none, the result still holds. */
  async changedFile(result: ResultInputs): Promise<string | undefined> {
    const text = (await this.textOf(result.file)) ?? '';
    return text === result.source ? this.changedInput(result) : result.file;
  }

  /** The same, without the judged file itself, which the editor compares function by function. */
  changedInput(result: ResultInputs): Promise<string | undefined> {
    if (!this.answers.has(result)) this.answers.set(result, this.findChangedInput(result));
    return Promise.resolve(this.answers.get(result));
  }

  private async findChangedInput({ file, inputs, testFiles }: ResultInputs): Promise<string | undefined> {
    const digests = await this.disk.digestsOf(Object.keys(inputs));
    for (const [input, text] of this.overlays)
      if (digests.has(input)) digests.set(input, text === null ? ABSENT : digestOfContent(input, text));
    // The first release stored the digest of the config's whole text.
    if (digests.has(CONFIG_FILE) && inputs[CONFIG_FILE] === digest((await this.textOf(CONFIG_FILE)) ?? ''))
      digests.delete(CONFIG_FILE);
    const changed = [...digests].find(([input, now]) => input !== file && now !== inputs[input])?.[0];
    if (changed) return changed;
    const now = await (this.testImports ??= listProjectFiles(this.root)
      .then((listed) => readTestFiles(this.root, listed))
      .then((texts) => importsOfTests(withOverlays(texts, this.overlays))));
    return Object.keys(now).find((test) => now[test] !== testFiles[test]);
  }
}

function withOverlays(tests: Map<string, string>, overlays: Edits): Map<string, string> {
  for (const [file, text] of overlays) {
    if (text === null) tests.delete(file);
    else if (isTestFile(file) && isCodeFile(file)) tests.set(file, text);
  }
  return tests;
}
