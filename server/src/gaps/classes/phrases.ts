import { quote, shorten } from '../../text';
import type { Facts, TestInput } from '../facts/facts';
import type { Evidence, Mutant, TestCase } from '../model';
import { withSpacesShown } from '../spaces';
import { partsOf } from '../symbols';
import { inputClause } from './conditions';

export function theChange({ label }: Mutant): string {
  return quote(label);
}

export function theTest({ file, titles }: TestCase): string {
  return titles.length === 0 ? `the loading of ${quote(file)}` : `${theTestOfFile(titles)} in ${quote(file)}`;
}

/** Includes the suite, because many tests in a file may share a title such as `should fail`. */
export function theTestOfFile(titles: string[]): string {
  const names = titles.slice(-2).map((title) => quote(shorten(title, 60)));
  return `the test ${names.toReversed().join(' of ')}`;
}

/** Adds double quotes, because a step is also shown without its backticks. */
export function theTitle({ file, titles }: TestCase): string {
  return quote(`"${shorten(titles.at(-1) ?? file)}"`);
}

export function theAssertion({ matcher, file, line }: NonNullable<Evidence['assertion']>): string {
  return `${quote(matcher)}${file === undefined ? '' : ` at ${quote(`${file}:${line}`)}`}`;
}

/** The function to call, where a test cannot call the mutant's own. */
export function indirectEntry({ symbol }: Mutant, { entry }: Facts): string | undefined {
  return entry === partsOf(symbol).join('.') ? undefined : entry;
}

/** What a test does to get to the mutant: "calls `fee`". */
export function theAction({ file }: Mutant, { entry, isRendered }: Facts): string {
  return entry === undefined
    ? `${isRendered ? 'renders' : 'imports'} ${quote(file)}`
    : `calls ${quote(entry)}`;
}

export function theValue(text: string): string {
  return quote(clipped(text));
}

function clipped(text: string): string {
  return text.length > 72 ? `${text.slice(0, 71)}…` : text;
}

export function everyTest(tests: TestCase[]): string {
  return tests.length === 1 && tests[0] ? theTest(tests[0]) : 'every test';
}

const CONTEXT = 20;

/** Two printed values, cut down to where they differ. */
export function contrast(...values: [string, string]): [string, string] {
  const lookAlike = new Set(values.map((text) => text.replace(/ +/g, ' '))).size === 1;
  const [before = '', after = ''] = lookAlike ? values.map(withSpacesShown) : values;
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const from = Math.max(before.length, after.length) > 72 ? Math.max(0, same - CONTEXT) : 0;
  const cut = (text: string): string => theValue((from > 0 ? '…' : '') + text.slice(from));
  return [cut(before), cut(after)];
}

/** The operands with their values, as in `total 120, limit 100`. Literals are left out. */
export function theOperands(
  { left, right }: NonNullable<Facts['comparison']>,
  values: { left: string; right: string },
): string {
  const sides = [[left, values.left] as const, [right, values.right] as const].filter(
    ([{ isLiteral }]) => !isLiteral,
  );
  const text = sides.map(([{ code }, value]) => `${code} ${clipped(value) || ' '}`).join(', ');
  return quote(text || `${values.left}, ${values.right}`);
}

/** The one test or edit that can close a gap at the boundary of `a < b ? a : b`. */
export function boundaryStep(
  { comparison }: Facts,
  seen: { left: string; right: string }[],
): { step: string; inFull: string } | undefined {
  const areNumbers = seen.every(({ left }) => left === 'NaN' || !Number.isNaN(Number(left)));
  if (!comparison?.choice || !areNumbers) return undefined;
  const { left, right, choice } = comparison;
  const atBoundary = `${quote(left.code)} equals ${quote(right.code)}`;
  const isNeverZero = (side: 'left' | 'right'): boolean =>
    comparison[side].isConstant && seen.some((values) => Number(values[side]) !== 0);
  if (choice === 'none' || isNeverZero('left') || isNeverZero('right')) {
    const step = 'write the choice with `Math.min` or `Math.max`';
    return { step, inFull: `Both branches give the same number where ${atBoundary}, so ${step}.` };
  }
  const [varying, other] = left.isConstant ? [right, left] : [left, right];
  const step = other.isConstant
    ? `add a test where ${quote(varying.code)} is \`0\`, and one where it is \`-0\``
    : `add a test where ${quote(varying.code)} is \`-0\` and ${quote(other.code)} is \`0\``;
  return {
    step,
    inFull: `Where ${atBoundary}, only the sign of a zero shows which branch ran, so ${step}, and assert on that sign.`,
  };
}

/** The next step for the classes that ask for a new input. */
export function addTest(input: TestInput): { step: string; inFull: string } {
  const clause = inputClause(input);
  const isAssertion =
    input.kind === 'assert-field' || input.kind === 'assert-spread' || input.kind === 'assert-call';
  return {
    step: `add a test ${clause}`,
    inFull: `Add a test ${clause}${isAssertion ? '' : ', and assert on the exact result'}.`,
  };
}

export function sentence(words: string): string {
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
}
