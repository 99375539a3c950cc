import path from 'node:path';
import { closest } from 'fastest-levenshtein';
import { findUp, isSourceFile, relativeTo } from '../../files';
import { Refusal } from '../../refusal';
import { readText } from '../../text';
import type { Ownership } from '../model';
import { parseTarget } from './select';
import { namesMatching } from '../symbols';
import type { Syntax } from './syntax';

interface OwnersOptions {
  root: string;
  listed: ReadonlySet<string>;
  syntax: Syntax;
}

/** The `@owns` comments of the given test files. A comment that names no code gets a note, and has no effect. */
export async function readOwnerships(
  tests: ReadonlyMap<string, string>,
  options: OwnersOptions,
): Promise<{ ownerships: Ownership[]; notes: string[] }> {
  const ownerships: Ownership[] = [];
  const notes: string[] = [];
  const noted = <Result>(lead: string, work: Promise<Result>): Promise<Result | undefined> =>
    work.catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      notes.push(`${lead} ${error.message} ${error.fix}`);
      return undefined;
    });
  for (const [test, text] of tests) {
    if (!text.includes('@owns')) continue;
    const comments = await noted(
      'An @owns comment has no effect:',
      options.syntax('ownsComments', { file: test, text }),
    );
    for (const { target, line } of comments ?? []) {
      const owned = await noted(`${test}:${line}: this @owns has no effect.`, resolve(test, target, options));
      if (owned) ownerships.push({ test, ...owned });
    }
  }
  return { ownerships, notes };
}

/** From the root, from the test's package, or from the test itself. */
async function resolve(
  test: string,
  written: string,
  { root, listed, syntax }: OwnersOptions,
): Promise<Omit<Ownership, 'test'>> {
  const target = parseTarget(written.replaceAll('\\', '/'), () => false);
  const folder = path.dirname(path.join(root, test));
  const sources = [...listed].filter(isSourceFile);
  const found = [root, findUp(folder, 'package.json') ?? root, folder]
    .map((base) => relativeTo(root, path.resolve(base, target.path)))
    .find((candidate) => sources.some((file) => file === candidate || file.startsWith(`${candidate}/`)));
  if (!target.path || target.lines || found === undefined) {
    const nearest = sources.length > 0 ? closest(target.path, sources) : 'src/cart.ts';
    throw new Refusal(
      `"${written}" is no source file, folder or function.`,
      `Write it as in "@owns ${nearest}".`,
    );
  }
  if (target.symbol === undefined) return { path: found };
  const names = await syntax('symbolsIn', { file: found, text: await readText(path.join(root, found)) });
  const symbols = namesMatching(names, target.symbol);
  if (symbols.length > 0) return { path: found, symbols };
  throw new Refusal(
    `${found} has no function or method named "${target.symbol}".`,
    names.length > 0 ? `The nearest name is "${closest(target.symbol, names)}".` : 'Name the file alone.',
  );
}
