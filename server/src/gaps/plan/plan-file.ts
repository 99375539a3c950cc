import { closest } from 'fastest-levenshtein';
import { groupBy } from '../../group-by';
import { Refusal } from '../../refusal';
import { ignoreComments, outline, parseSource, type ParsedSource } from '../../syntax';
import { contains } from '../../text';
import { keysOf } from '../accepted/keys';
import { unapplied, unparsable } from '../classes/does-not-apply';
import { authoredFacts, factFinder, type Facts } from '../facts/facts';
import { erasureFinder } from '../imports/erased-imports';
import { instrument, type Placeable } from '../instrument/instrument';
import type { Restraint } from '../instrument/left-as-written';
import type { FileResult, Mutant, Target, Verdict } from '../model';
import { AUTHORED, findAuthored, type AuthoredMutant, type AuthoredMutation } from '../mutants/authored';
import { isRecompiled } from '../mutants/components/recompiled';
import { bySpan, findMutations, type Mutation } from '../mutants/find';
import { OPERATORS } from '../mutants/operators';
import { strykerIgnores } from '../mutants/stryker-comments';
import type { ProbeNumbers } from '../probe/core/protocol';
import { namesMatching } from '../symbols';

export interface PlanRequest {
  file: string;
  text: string;
  /** The parts of the file to mutate. */
  parts: Omit<Target, 'path'>[];
  /** The user's own mutants of this file. */
  authored?: AuthoredMutant[];
  mutantId?: string;
  restraint?: Restraint;
  /** Switch numbers are unique within a run. */
  firstSwitch: number;
}

/** A mutant that the tests will judge. One that has no switch needs a fresh run. */
export interface RunnableMutant extends ProbeNumbers {
  mutant: Mutant;
  switch?: number;
  /** Its code is left as written, so its switch only shows which tests reach it. */
  isMarkerOnly?: true;
  /** Names it in `gaps.accepted`. */
  key?: string;
  facts: Facts;
  /** The specifiers of the imports whose last use it removes, if there are any. */
  erases?: string[];
  /** It changes how Vue or Svelte compiles the code around it. Its switch shows only which tests reach it. */
  isRecompiled?: true;
}

/** A mutant whose verdict needs no test. */
interface UntestedMutant {
  mutant: Mutant;
  verdict: Verdict;
}

export interface FilePlan {
  file: string;
  source: string;
  instrumented: string;
  mutants: (RunnableMutant | UntestedMutant)[];
  /** Of every mutant in the file, selected or not. */
  ids: Set<string>;
  /** The names of its functions and methods. */
  symbols: string[];
  mutantCounts: FileResult['mutantCounts'];
  notes: string[];
}

/** Parses, so it belongs on the parser's thread. */
export function planFile({
  file,
  text,
  parts,
  authored = [],
  mutantId,
  restraint,
  firstSwitch,
}: PlanRequest): FilePlan {
  const source = parseSource(file, text);
  const selectors = parts.map((part) => selectorFor(source, part));
  const found = findMutations(source);
  const all = [...found, ...authored.map((entry) => findAuthored(source, entry))];
  const mutations = all
    .filter(
      ({ mutant }) => (mutantId ?? mutant.id) === mutant.id && selectors.some((selects) => selects(mutant)),
    )
    .toSorted((a, b) => bySpan(a.mutant, b.mutant));
  const { reasonToIgnore, notes } = readIgnores(source);
  const placeable = mutations.filter(isPlaceable).filter(({ mutant }) => !reasonToIgnore(mutant));
  const {
    text: instrumented,
    unplaced,
    probes,
    marked,
  } = instrument(source, placeable, firstSwitch, restraint);
  const switches = new Map(placeable.map(({ mutant }, index) => [mutant, firstSwitch + index]));
  const factsOf = factFinder(source, found);
  const keys = keysOf(source, all);
  const erasedBy = erasureFinder(source);

  const mutants = mutations.map((mutation): RunnableMutant | UntestedMutant => {
    const { mutant } = mutation;
    if ('matches' in mutation) return { mutant, verdict: unapplied(mutant, mutation.matches) };
    if ('syntaxError' in mutation) return { mutant, verdict: unparsable(mutant, mutation.syntaxError) };
    const erases = erasedBy(mutation);
    const switched = {
      key: keys.get(mutant.id),
      switch: unplaced.has(mutant.id) ? undefined : switches.get(mutant),
      ...probes.get(mutant.id),
      ...(marked.has(mutant.id) && { isMarkerOnly: true as const }),
      ...(erases.length > 0 && { erases }),
    };
    if ('substitution' in mutation) {
      const path = mutation.substitution?.path ?? { node: source.program, key: '', inList: false };
      return { mutant, ...switched, facts: authoredFacts(factsOf({ mutant, path }), source, mutant) };
    }
    const reason = reasonToIgnore(mutant);
    if (reason) return { mutant, verdict: { status: 'Ignored', reason, coveredBy: [] } };
    if (unplaced.has(mutant.id))
      return { mutant, verdict: { status: 'Pending', reason: unplaced.get(mutant.id), coveredBy: [] } };
    const facts = factsOf(mutation);
    return { mutant, ...switched, ...(isRecompiled(source, mutation) && { isRecompiled: true }), facts };
  });
  const ids = new Set(all.map(({ mutant }) => mutant.id));
  return {
    file,
    source: text,
    instrumented,
    mutants,
    ids,
    symbols: outline(source).map(({ name }) => name),
    mutantCounts: Array.from(
      groupBy(all, ({ mutant }) => [mutant.symbol]),
      ([symbol, own]) => [symbol, own.length],
    ),
    notes,
  };
}

export function runnableMutants({ mutants }: FilePlan): RunnableMutant[] {
  return mutants.filter((planned) => 'facts' in planned);
}

export function keysOfPlan(plan: FilePlan): string[] {
  return runnableMutants(plan).flatMap(({ key }) => key ?? []);
}

function isPlaceable(mutation: Mutation | AuthoredMutation): mutation is Placeable {
  return 'path' in mutation || ('substitution' in mutation && mutation.substitution !== undefined);
}

function selectorFor(
  source: ParsedSource,
  { lines, symbol, symbols }: Omit<Target, 'path'>,
): (mutant: Mutant) => boolean {
  if (symbols) return (mutant) => symbols.includes(mutant.symbol);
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
  return ({ location, span }) =>
    span.end > 0 && location.start.line >= lines.from && location.end.line <= lines.to;
}

function callablesNamed(source: ParsedSource, symbol: string): string[] {
  const names = outline(source).map(({ name }) => name);
  const matches = namesMatching(names, symbol);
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
  const strykerReason = strykerIgnores(source);
  const reasonToIgnore = (mutant: Mutant): string | undefined =>
    comments.find(
      ({ names, reason, covers }) =>
        reason && names.includes(mutant.operator) && covers && contains(covers, mutant.span),
    )?.reason ?? (mutant.operator === AUTHORED ? undefined : strykerReason(mutant));
  return { reasonToIgnore, notes };
}
