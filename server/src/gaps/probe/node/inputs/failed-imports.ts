// An import that fails depends on the absence of each file that would have answered it.
import { isBuiltin } from 'node:module';
import { isObject } from '../../core/intercept';
import { paths, toPath } from '../paths';
import { existsSync } from '../real-fs';

const EXTENSIONS = ['.js', '.json', '.node', '.mjs', '.cjs', '.jsx', '.ts', '.mts', '.cts', '.tsx'];
const SCRIPT_EXTENSION = /\.[cm]?[jt]sx?$/;
/** Node names the file that it missed, also where `imports` or `exports` led there. */
const MISSED_FILE = /^Cannot find module '([^']+)'/;

/** The absent paths where `specifier` was looked for from `folder`. */
export function missedPaths(specifier: string, folder: string, error?: unknown): string[] {
  const missed = MISSED_FILE.exec(String(isObject(error) && error.message))?.[1] ?? '';
  const request = (paths.isAbsolute(missed) ? missed : specifier).replace(/\?.*/, '');
  const file = request.startsWith('file:') ? toPath({ href: request }) : undefined;
  if (file !== undefined) return missedAt(file);
  if (paths.isAbsolute(request) || /^\.\.?(?:[\\/]|$)/.test(request))
    return missedAt(paths.resolve(folder, request));
  // Virtual modules and other schemes are no files.
  if (isBuiltin(request) || !/^[\w.@][^:\0]*$/.test(request)) return [];
  const name = /^(?:@[^/]+\/)?[^/]+/.exec(request)?.[0] ?? request;
  return packageFolders(folder).flatMap((packages) =>
    existsSync(paths.join(packages, name))
      ? missedAt(paths.join(packages, request))
      : [paths.join(packages, name)],
  );
}

/** The paths that Node, a runner or a loader may try for an import of `target`. */
export function spellingsOf(target: string): string[] {
  const stem = target.replace(SCRIPT_EXTENSION, '');
  const files = [target, ...EXTENSIONS.map((extension) => stem + extension)];
  const inFolder = ['package.json', ...EXTENSIONS.map((extension) => `index${extension}`)];
  return stem === target ? [...files, ...inFolder.map((name) => paths.join(target, name))] : files;
}

function missedAt(target: string): string[] {
  const spellings = spellingsOf(target);
  const absent = spellings.filter((file) => !existsSync(file));
  // A loader that tries `a.js` before `a.ts` does so for every import.
  return absent.length < spellings.length && SCRIPT_EXTENSION.test(target)
    ? absent.filter((file) => file === target)
    : absent;
}

function packageFolders(folder: string): string[] {
  const above = paths.dirname(folder) === folder ? [] : packageFolders(paths.dirname(folder));
  return paths.basename(folder) === 'node_modules' ? above : [paths.join(folder, 'node_modules'), ...above];
}
