// A mutant is served to Node alone. A bundler, or any other program, reads the source as it is on disk.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { findUp, isCodeFile, isConfigFile, relativeTo } from '../../files';
import { effectsOf, type TimedEffect } from '../probe/core/effects';
import { spellingsOf } from '../probe/node/inputs/failed-imports';
import { isWithin } from '../probe/node/paths';
import { lstatIfPresent } from '../probe/node/real-fs';
import { importsIn } from '../reach/scan';

/**
 * Tells whether a program may have read a file: one that it was passed, or that such a file imports.
 * `readByNode` are the files that the run's other Node processes have read, which explains why they were named.
 */
export function sourceReadByPrograms(
  root: string,
  effects: TimedEffect[],
  readByNode: string[],
): (file: string) => boolean {
  const handed = effectsOf(effects, 'handed')
    .filter(({ path: file, toBundler }) =>
      toBundler
        ? !isConfigFile(relativeTo(root, file)) && !file.includes(`.config.`)
        : !readByNode.some((other) => isWithin(file, other)),
    )
    .map((effect) => effect.path);
  if (handed.length === 0) return () => false;
  const reached = new Set(handed);
  for (const file of reached) for (const imported of importsOf(root, file)) reached.add(imported);
  return (file) => [...reached].some((other) => isWithin(other, file));
}

const isFile = (file: string): boolean => lstatIfPresent(file)?.isFile() === true;

/** An alias may lead anywhere, and so stands for the root. */
function importsOf(root: string, file: string): string[] {
  if (!isCodeFile(file) || !isFile(file)) return [];
  const folder = path.dirname(file);
  return importsIn(readFileSync(file, 'utf8')).specifiers.flatMap((specifier) => {
    if (specifier.startsWith('.')) return spellingsOf(path.resolve(folder, specifier)).filter(isFile);
    const name = /^(?:@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? specifier;
    return /^(?:bun|cloudflare|deno):/.test(specifier) || findUp(folder, path.join('node_modules', name))
      ? []
      : [root];
  });
}
