import nodePath from 'node:path';
import type { Node } from '@babel/types';
import type { Config } from '../../config';
import { mayUseRunes, relativeTo } from '../../files';
import { Refusal } from '../../refusal';
import { callableAt, outline, parseSource, spanOf, walk, type ParsedSource, type Path } from '../../syntax';
import { applyEdits, contains, digest, shorten, type Span } from '../../text';
import type { Mutant } from '../model';
import { hoistedIn } from './hoisted';
import { isNeverMutated } from './never-mutated';

export const AUTHORED = 'authored';

export type AuthoredMutant = NonNullable<Config['gaps']['mutants']>[number];

/** A node, and the node that stands in its place in the mutated program. */
export interface Substitution {
  path: Path;
  mutated: ParsedSource;
  replacement: Node;
}

export type AuthoredMutation = { mutant: Mutant } & (
  { matches: number } | { syntaxError: string } | { substitution: Substitution | undefined }
);

/** The mutants that the config lists, with root-relative paths and without duplicates. */
export function authoredIn(root: string, { gaps }: Config): AuthoredMutant[] {
  const entries = (gaps.mutants ?? []).map((entry) => ({
    ...entry,
    file: relativeTo(root, nodePath.resolve(root, entry.file.replaceAll('\\', '/'))),
  }));
  return [...new Map(entries.map((entry) => [unplacedMutant(entry).id, entry])).values()];
}

/** Finds the user's own mutant in the text. Line ends need not be written as the file has them. */
export function findAuthored(source: ParsedSource, authored: AuthoredMutant): AuthoredMutation {
  const lineEnd = /\r?\n/.exec(source.text)?.[0] ?? '\n';
  const [find = '', replacement = ''] = [authored.find, authored.replace].map((text) =>
    text.replace(/\r?\n/g, lineEnd),
  );
  const start = source.text.indexOf(find);
  const overlaps = start >= 0 && source.text.includes(find, start + 1);
  const matches = Math.max(source.text.split(find).length - 1, overlaps ? 2 : 0);
  if (matches !== 1) return { mutant: unplacedMutant(authored), matches };

  const span = { start, end: start + find.length };
  const symbol = callableAt(outline(source), span)?.name ?? '';
  const mutant = {
    ...unplacedMutant(authored),
    symbol,
    span,
    location: source.lines.rangeOf(span),
    replacement,
  };
  try {
    const mutated = parseSource(source.file, applyEdits(source.text, [{ ...span, text: replacement }]));
    // Any change may be one that the compiler of Vue or Svelte reads.
    const isCompiled = source.component !== undefined || mayUseRunes(source.file);
    return { mutant, substitution: isCompiled ? undefined : substitutionFor(source, mutated, span) };
  } catch (error) {
    if (error instanceof Refusal) return { mutant, syntaxError: error.message };
    throw error;
  }
}

/** A mutant with an empty span at the start of its file, for one whose text was not found. */
export function unplacedMutant({ name, file, find, replace }: AuthoredMutant): Mutant {
  const start = { line: 1, column: 1 };
  return {
    id: digest(JSON.stringify([file, AUTHORED, name, find, replace])).slice(0, 12),
    file,
    symbol: '',
    operator: AUTHORED,
    span: { start: 0, end: 0 },
    location: { start, end: start },
    replacement: '',
    label: shorten(name, 72),
  };
}

/** The smallest node around the change that a switch can stand in for, where the rest of the tree stays as it is. */
function substitutionFor(source: ParsedSource, mutated: ParsedSource, span: Span): Substitution | undefined {
  const growth = mutated.text.length - source.text.length;
  const before = pathsAround(source, span);
  const after = pathsAround(mutated, { start: span.start, end: span.end + growth });
  let found: Substitution | undefined;
  for (const [depth, path] of before.entries()) {
    const counterpart = after[depth]?.node;
    const { start, end } = spanOf(path.node);
    if (!counterpart || spanOf(counterpart).start !== start || spanOf(counterpart).end !== end + growth)
      break;
    if (isNeverMutated(path, source)) break;
    if (isSwitchable(path, path.node) && isSwitchable(path, counterpart))
      found = { path, mutated, replacement: counterpart };
    if (counterpart.type !== path.node.type) break;
  }
  return found && !isHoisted(source, found.path.node) && !isHoisted(mutated, found.replacement)
    ? found
    : undefined;
}

function isHoisted(source: ParsedSource, node: Node): boolean {
  const { moved, around } = hoistedIn(source);
  return moved.has(node) || around.has(node);
}

function pathsAround(source: ParsedSource, span: Span): Path[] {
  const paths: Path[] = [];
  walk(source.program, (path) => {
    const isNext = path.parent === paths.at(-1) && contains(spanOf(path.node), span);
    if (isNext) paths.push(path);
    return isNext;
  });
  return paths;
}

/** These statements declare nothing, so the original and the mutated copy can stand side by side. */
const PLAIN_STATEMENTS =
  /^(?:Expression|Return|Throw|Break|Continue|If|Try|Switch|While|DoWhile|For\w*)Statement$/;
const VALUE_KEYS = new Set(['init', 'test', 'argument', 'arguments', 'elements', 'right']);

function isSwitchable({ parent, key }: Path, node: Node): boolean {
  if (PLAIN_STATEMENTS.test(node.type)) return parent?.node.type !== 'LabeledStatement';
  const isValue = /^(?:Binary|Logical|Conditional|Call|Unary|Object|Array|New|Await)Expression$|Literal$/;
  const takesValue = !/Pattern$|^RestElement$/.test(parent?.node.type ?? '');
  return isValue.test(node.type) && VALUE_KEYS.has(key) && takesValue;
}
