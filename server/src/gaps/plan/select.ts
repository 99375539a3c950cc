import { statSync } from 'node:fs';
import path from 'node:path';
import { closest } from 'fastest-levenshtein';
import { CONFIG_FILE, type Config } from '../../config';
import {
  isCodeFile,
  isDeclarationFile,
  isInPackages,
  isOutside,
  isSourceFile,
  isTestFile,
  matchesAny,
} from '../../files';
import { Refusal } from '../../refusal';
import type { Target } from '../model';

export interface Selection {
  file: string;
  parts: Omit<Target, 'path'>[];
  /** The user named this very file, so a problem with it is a refusal and not a note. */
  named: boolean;
}

/** A larger file is generated or bundled, and would take the parser seconds. */
export const MAX_FILE_BYTES = 1024 * 1024;

/** Reads `PATH`, `PATH:FROM-TO`, `PATH:LINE` or `PATH#symbol`. A path that exists as typed is only a path. */
export function parseTarget(text: string, exists: (file: string) => boolean): Target {
  if (exists(text)) return { path: text };
  const [, file, separator, rest = ''] =
    /^(.+?\.(?:[cm]?[jt]sx?|vue|svelte))([:#])([^\\/]*)$/s.exec(text) ?? [];
  if (file === undefined) return { path: text };
  if (separator === '#') return { path: file, symbol: rest };
  const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(rest) ?? [];
  const lines = { from: Number(from), to: Number(to) };
  if (lines.from >= 1 && lines.to >= lines.from) return { path: file, lines };
  throw new Refusal(
    `"${rest}" is not a range of lines.`,
    `Give the first and the last line, counted from 1, as in ${file}:10-20.`,
  );
}

/** The source files that a run covers when it is given no path. */
export function defaultSources(listed: string[], config: Config): string[] {
  const included = config.gaps.include ? matchesAny(config.gaps.include) : (): boolean => true;
  return sourcesAmong(listed, config).filter(included);
}

function sourcesAmong(files: string[], config: Config): string[] {
  const excluded = matchesAny(config.exclude);
  return files.filter(
    (file) => isSourceFile(file) && !/(?:^|\/)dist\/|\.min\.js$/.test(file) && !excluded(file),
  );
}

export function select(root: string, listed: string[], config: Config, targets: Target[]): Selection[] {
  const selections = new Map<string, Selection>();
  for (const { path: file, ...part } of targets.length > 0 ? targets : [{ path: '' }]) {
    const isFile = kindOf(root, file, listed) === 'file';
    if (isFile) refuseUnlessSource(file);
    else if (part.lines || part.symbol !== undefined)
      throw new Refusal(`${file} is a folder.`, 'Name a file before the lines or the function.');
    for (const each of isFile ? [file] : sourcesIn(file, listed, config)) {
      const earlier = selections.get(each);
      selections.set(each, {
        file: each,
        parts: [...(earlier?.parts ?? []), part],
        named: isFile || earlier?.named === true,
      });
    }
  }
  return [...selections.values()];
}

function kindOf(root: string, file: string, listed: string[]): 'file' | 'folder' {
  if (isOutside(file))
    throw new Refusal(
      `${file} is outside the project at ${root}.`,
      'Give a path inside it, or another --root.',
    );
  const stats = statSync(path.resolve(root, file), { throwIfNoEntry: false });
  if (stats) return stats.isDirectory() ? 'folder' : 'file';
  const sources = listed.filter(isSourceFile);
  throw new Refusal(
    `${file} does not exist.`,
    sources.length > 0 ? `The nearest source file is ${closest(file, sources)}.` : 'Check the path.',
  );
}

function refuseUnlessSource(file: string): void {
  const kinds: [boolean, string][] = [
    [!isCodeFile(file), 'not a TypeScript or JavaScript file, nor a Vue or Svelte component'],
    [isDeclarationFile(file), 'a declaration file'],
    [isTestFile(file), 'part of the tests'],
    [isInPackages(file), 'part of an installed package'],
  ];
  const kind = kinds.find(([applies]) => applies)?.[1];
  if (kind) throw new Refusal(`${file} is ${kind}.`, 'Name a source file: the code that the tests run.');
}

function sourcesIn(folder: string, listed: string[], config: Config): string[] {
  const whole = folder === '' || folder === '.';
  const files = whole
    ? defaultSources(listed, config)
    : sourcesAmong(listed, config).filter((file) => file.startsWith(`${folder}/`));
  if (files.length > 0) return files;
  const configured = config.exclude.length > 0 || config.gaps.include;
  throw new Refusal(
    `There are no source files in ${whole ? 'this project' : folder}; tests, configs, declarations and what git ignores do not count.`,
    configured
      ? `Check "exclude" and "gaps.include" in ${CONFIG_FILE}.`
      : 'Name a folder or a file with TypeScript or JavaScript code.',
  );
}
