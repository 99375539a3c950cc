// Has the project's own formatter lay out the new tests.
import { execFile } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { diffLines } from 'diff';
import { findUp, foldersAbove } from '../../../files';
import { readManifest } from '../../runners/script/manifest';
import type { RunnerContext } from '../../runners/runner';

const LIMIT_MS = 15_000;

/** A formatter counts if the project has its config, or depends on it. */
const FORMATTERS = [
  {
    name: '@biomejs/biome',
    config: /^biome\.jsonc?$/,
    program: 'bin/biome',
    args: ['format', '--stdin-file-path'],
  },
  { name: 'oxfmt', config: /^\.oxfmtrc/, program: 'bin/oxfmt', args: ['--stdin-filepath'] },
  {
    name: 'prettier',
    config: /^\.prettierrc|^prettier\.config\./,
    program: 'bin/prettier.cjs',
    args: ['--stdin-filepath'],
  },
  {
    name: 'prettier',
    config: /^\.prettierrc|^prettier\.config\./,
    program: 'bin-prettier.js',
    args: ['--stdin-filepath'],
  },
];

/** `after` as it is, where there is no formatter, or where that would also change lines of `before`. */
export async function formatted(
  context: Pick<RunnerContext, 'root' | 'node' | 'signal'>,
  { file, before, after }: { file: string; before: string; after: string },
): Promise<string> {
  const args = await formatterFor(context.root, file);
  const output = args && (await run(context, [...args, file], after.replaceAll('\r\n', '\n')));
  if (!output) return after;
  const text = output.replace(/\r?\n/g, after.includes('\r\n') ? '\r\n' : '\n');
  return linesRemoved(before, text) <= linesRemoved(before, after) ? text : after;
}

async function formatterFor(root: string, file: string): Promise<string[] | undefined> {
  const folders = [...foldersAbove(file), '.'].map((folder) => path.join(root, folder));
  const names = (await Promise.all(folders.map((folder) => readdir(folder).catch(() => [])))).flat();
  const manifests = await Promise.all(folders.map((folder) => readManifest(folder)));
  const isDependency = (name: string): boolean =>
    manifests.some((own) => name in { ...own?.dependencies, ...own?.devDependencies });
  const inUse = [
    ...FORMATTERS.filter(({ config }) => names.some((name) => config.test(name))),
    ...FORMATTERS.filter(({ name }) => isDependency(name)),
  ];
  return inUse.flatMap(({ name, program, args }) => {
    const script = path.join('node_modules', name, program);
    const home = findUp(folders[0] ?? root, script);
    return home === undefined ? [] : [[path.join(home, script), ...args]];
  })[0];
}

function run(
  { root, node, signal }: Pick<RunnerContext, 'root' | 'node' | 'signal'>,
  args: string[],
  input: string,
): Promise<string | undefined> {
  return new Promise((resolve) => {
    const options = { cwd: root, signal, timeout: LIMIT_MS, maxBuffer: 2 ** 26, windowsHide: true };
    const child = execFile(node, args, options, (error, stdout) => resolve(error ? undefined : stdout));
    child.stdin?.on('error', () => undefined).end(input);
  });
}

function linesRemoved(before: string, after: string): number {
  return diffLines(before, after).reduce((sum, { removed, count }) => sum + (removed ? count : 0), 0);
}
