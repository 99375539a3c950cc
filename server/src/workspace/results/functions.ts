// What the editor shows about each function of a file.
import { countsOf, partsOf, type Counts, type JudgedText, type Staleness } from '../../gaps';
import { groupBy } from '../../group-by';
import { Lines, type Range } from '../../text';
import type { Layout } from './layout';

/** `location` is that of its name, or else of its first line. */
export interface UnownedFunction {
  file: string;
  symbol: string;
  location: Range;
}

export type FunctionStatus = { name: string; location: Range } & (
  | { state: 'unjudged' }
  | { state: 'starting' }
  | { state: 'running'; done: number; total: number }
  | { state: 'stale'; stale: Staleness }
  | { state: 'judged'; counts: Counts; pendingReasons: string[] }
);

/** `symbols` names the functions that have results, that a run was asked for, and that the run has begun. */
export function statusOfFunctions(
  { source, mutants: all }: JudgedText,
  layout: Layout,
  symbols: Record<'judged' | 'requested' | 'running', ReadonlySet<string>>,
): FunctionStatus[] {
  const lines = new Lines(source);
  const inText = groupBy(layout.mutants.values(), ({ symbol }) => [symbol]);
  const placed = groupBy(all, ({ symbol }) => [symbol]);

  return layout.functions.map(({ name, span }): FunctionStatus => {
    const place = { name, location: lines.rangeOf(span) };
    const mutants = placed.get(name) ?? [];
    if (symbols.requested.has(name) && !symbols.running.has(name)) return { ...place, state: 'starting' };
    if (!symbols.judged.has(name) || !inText.has(name)) return { ...place, state: 'unjudged' };
    const done = mutants.filter(
      ({ stale }) => stale?.kind !== 'waiting' && stale?.kind !== 'provisional',
    ).length;
    if (done < mutants.length) return { ...place, state: 'running', done, total: mutants.length };
    // If none of its mutants is left, the function was rewritten.
    const stale: Staleness | undefined = mutants[0] ? mutants[0].stale : { kind: 'function' };
    if (stale) return { ...place, state: 'stale', stale };

    const counts = countsOf([{ source, mutants }]);
    // After a run on some lines, the function's other mutants count as pending.
    const rest = (inText.get(name)?.length ?? 0) - mutants.filter(({ id }) => layout.mutants.has(id)).length;
    counts.totals.pending += rest;
    counts.totals.total += rest;
    const reasons = mutants.flatMap(({ status, reason }) => (status === 'Pending' && reason ? reason : []));
    return { ...place, state: 'judged', counts, pendingReasons: [...new Set(reasons)] };
  });
}

export function placeUnowned(
  file: string,
  symbols: string[],
  layout: Layout,
  text: string,
): UnownedFunction[] {
  const lines = new Lines(text);
  return layout.functions
    .filter(({ name }) => symbols.includes(name))
    .map(({ name: symbol, span }) => {
      const [head = ''] = text.slice(span.start, span.end).split(/[\r\n]/, 1);
      const name = partsOf(symbol).at(-1);
      const word = [...head.matchAll(/[#$\p{ID_Continue}]+/gu)].find(([other]) => other === name);
      const start = span.start + (word?.index ?? 0);
      return { file, symbol, location: lines.rangeOf({ start, end: start + (word?.[0] ?? head).length }) };
    });
}
