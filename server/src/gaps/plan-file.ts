import { closest } from 'fastest-levenshtein';
import { contains, ignoreComments, outline, parseSource, Refusal, type ParsedSource } from '../source';
import { instrument } from './instrument/instrument';
import type { Mutant, Target } from './model';
import { findMutations } from './mutants/find';
import { OPERATORS } from './mutants/operators';

export interface PlanRequest {
  file: string;
  text: string;
  /** The parts of the file to mutate. */
  parts: Omit<Target, 'path'>[];
  mutantId?: string;
  /** Switch numbers are unique within a run. */
  firstSwitch: number;
}

export type PlannedMutant = { mutant: Mutant } & ({ switch: number } | { ignored: string });

export interface FilePlan {
  file: string;
  source: string;
  instrumented: string;
  mutants: PlannedMutant[];
  notes: string[];
}

/** Parses, so it belongs on the parser's thread. */
export function planFile({ file, text, parts, mutantId, firstSwitch }: PlanRequest): FilePlan {
  const source = parseSource(file, text);
  const selectors = parts.map((part) => selectorFor(source, part));
  const mutations = findMutations(source).filter(
    ({ mutant }) => (mutantId ?? mutant.id) === mutant.id && selectors.some((selects) => selects(mutant)),
  );
  const { reasonToIgnore, notes } = readIgnores(source);
  const live = mutations.filter(({ mutant }) => !reasonToIgnore(mutant));
  const { text: instrumented, unplaced } = instrument(source, live, firstSwitch);
  let next = firstSwitch;
  const mutants = mutations.map(({ mutant }): PlannedMutant => {
    const ignored = reasonToIgnore(mutant);
    if (ignored) return { mutant, ignored };
    const number = next++;
    const reason = unplaced.get(mutant.id);
    return reason ? { mutant, ignored: reason } : { mutant, switch: number };
  });
  return { file, source: text, instrumented, mutants, notes };
}

function selectorFor(
  source: ParsedSource,
  { lines, symbol }: Omit<Target, 'path'>,
): (mutant: Mutant) => boolean {
  if (symbol !== undefined) {
    const names = callablesNamed(source, symbol);
    return (mutant) => names.includes(mutant.symbol);
  }
  if (!lines) return () => true;
  if (lines.from > source.lines.count) {
    throw new Refusal(
      `${source.file} has no line ${lines.from}.`,
      `Give a range within its ${source.lines.count} lines.`,
    );
  }
  return ({ location }) => location.start.line >= lines.from && location.end.line <= lines.to;
}

/** An exact name wins. Otherwise `Cart` means all its methods, and `add` means `Cart.add`. */
function callablesNamed(source: ParsedSource, symbol: string): string[] {
  const names = outline(source).map(({ name }) => name);
  if (names.includes(symbol)) return [symbol];
  const matches = names.filter((name) => `.${name.replace(/\b[gs]et |~\d+$/g, '')}.`.includes(`.${symbol}.`));
  if (matches.length > 0) return matches;
  throw new Refusal(
    `${source.file} has no function or method named "${symbol}".`,
    names.length > 0 ? `The nearest name is "${closest(symbol, names)}".` : 'Give the file alone.',
  );
}

function readIgnores(source: ParsedSource): {
  reasonToIgnore: (mutant: Mutant) => string | undefined;
  notes: string[];
} {
  const operators = OPERATORS.map(({ name }) => name);
  const comments = ignoreComments(source);
  const notes = comments.flatMap(({ line, names, reason }) => {
    const lead = `${source.file}:${line}: this comment has no effect`;
    // A name with a slash is a rule's.
    const unknown = names.find((name) => !operators.includes(name) && !name.includes('/'));
    if (!reason) return `${lead}, as it gives no reason after a colon.`;
    if (unknown === undefined) return [];
    return `${lead} on "${unknown}", which is no operator. The nearest is "${closest(unknown, operators)}".`;
  });
  const reasonToIgnore = ({ operator, span }: Mutant): string | undefined =>
    comments.find(
      ({ names, reason, covers }) => reason && names.includes(operator) && covers && contains(covers, span),
    )?.reason;
  return { reasonToIgnore, notes };
}
