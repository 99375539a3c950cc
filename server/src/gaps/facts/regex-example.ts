import { createContext, runInContext } from 'node:vm';
import { parseRegExpLiteral, type AST } from '@eslint-community/regexpp';
import { shorten, type Span } from '../../text';
import type { RegexChange } from '../mutants/inputs';
import { withSpacesShown } from '../spaces';

const MAX_EXAMPLE = 120;
/** The project's pattern may backtrack exponentially, even on a short text. */
const LIMIT_MS = 100;
const CHARACTERS = Array.from('a1A-_ /.:x0\\\n\té');

/** `code` is the regular expression, and `part` is what it matches of `text`. */
export type RegexExample = { code: string } & (
  | { kind: 'regex-match'; text: string; matches: boolean }
  | { kind: 'regex-part'; text: string; part: string }
  | { kind: 'regex-no-example'; removed: string; isOnlyTested: boolean }
);

/** Finds a text that a regular expression and its mutant treat differently. After `test`, nobody sees which part matched. */
export function regexExample(
  { literal, mutated, removed }: RegexChange,
  isOnlyTested: boolean,
): RegexExample {
  const { pattern, flags } = parseRegExpLiteral(literal);
  const patterns = [pattern.raw, mutated.slice(1, mutated.lastIndexOf('/'))];
  const samples = [2, 0, 1].flatMap((count) =>
    [0, 1].map((choice) => sampleOf(pattern, { removed, count, choice, flags: flags.raw })),
  );
  const texts = [
    ...samples,
    ...['x', '!', ...CHARACTERS].flatMap((extra) => samples.flatMap((text) => [extra + text, text + extra])),
    ...samples.flatMap((text) => [`${text}x${text}`, `x${text}x`]),
  ].filter((text) => text.length > 0 && text.length <= MAX_EXAMPLE);

  const code = shorten(withSpacesShown(literal));
  const found = matchAll(patterns, flags.raw, [...new Set(texts)]);
  const decisive = found.find(({ before, after }) => (before === undefined) !== (after === undefined));
  if (decisive)
    return { kind: 'regex-match', code, text: decisive.text, matches: decisive.before !== undefined };
  const partial = found.find(({ before, after }) => before !== after);
  if (partial && !isOnlyTested)
    return { kind: 'regex-part', code, text: partial.text, part: partial.before ?? '' };
  return { kind: 'regex-no-example', code, removed: literal.slice(removed.start, removed.end), isOnlyTested };
}

let context: object | undefined;

interface Matches {
  text: string;
  before?: string;
  after?: string;
}

function matchAll(patterns: string[], flags: string, texts: string[]): Matches[] {
  const match = (): Matches[] => {
    const [before, after] = patterns.map((pattern) => new RegExp(pattern, flags.replace('g', '')));
    return texts.map((text) => ({ text, before: before?.exec(text)?.[0], after: after?.exec(text)?.[0] }));
  };
  try {
    return runInContext('match()', Object.assign((context ??= createContext()), { match }), {
      timeout: LIMIT_MS,
    });
  } catch {
    return [];
  }
}

interface SampleOptions {
  removed: Span;
  /** How often the element before a removed quantifier occurs. */
  count: number;
  /** 0 leaves out what is optional elsewhere, and 1 puts it in. */
  choice: number;
  flags: string;
}

/** A text that the node or its mutant would match, but for lookarounds and back references. */
function sampleOf(node: AST.Node, recipe: SampleOptions): string {
  const holdsRemoved = ({ start, end }: AST.Node): boolean =>
    start <= recipe.removed.start && recipe.removed.end <= end;
  if (node.type === 'Pattern' || node.type === 'Group' || node.type === 'CapturingGroup') {
    const alternative = node.alternatives.find(holdsRemoved) ?? node.alternatives[0];
    return alternative?.elements.map((element) => sampleOf(element, recipe)).join('') ?? '';
  }
  if (node.type === 'Quantifier') {
    const isRemoved = node.element.end === recipe.removed.start && node.end === recipe.removed.end;
    const wanted = isRemoved ? recipe.count : holdsRemoved(node) ? 1 : recipe.choice;
    // The mutant matches one occurrence, even if the original (`{2}`) does not.
    const least = isRemoved && wanted === 1 ? 1 : node.min;
    const count = Math.min(Math.max(wanted, least), node.max, MAX_EXAMPLE);
    return sampleOf(node.element, recipe)
      .repeat(count)
      .slice(0, MAX_EXAMPLE + 1);
  }
  if (node.type === 'Character') return String.fromCodePoint(node.value);
  if (node.type === 'Assertion' || node.type === 'Backreference') return '';
  const [first] = node.type === 'CharacterClass' && !node.negate ? node.elements : [];
  if (first?.type === 'CharacterClassRange') return String.fromCodePoint(first.min.value);
  if (first) return sampleOf(first, recipe);
  const set = new RegExp(node.raw, recipe.flags.replace(/[gy]/g, ''));
  return CHARACTERS.find((character) => set.test(character)) ?? '';
}
