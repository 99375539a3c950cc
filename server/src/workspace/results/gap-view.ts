// Joins verdicts, which are about the text that was judged, with the text that the user sees now.
import { AUTHORED, foldGaps, partsOf, tally, type FoldedGap, type JudgedMutant } from '../../gaps';
import { Lines, type Range, type Span } from '../../text';
import type { Layout } from './layout';
import type { Part } from './result-store';

/** Why verdicts may no longer hold. */
export type Staleness = { kind: 'function' | 'module' | 'waiting' } | { kind: 'input'; file: string };

export interface PlacedPart extends Pick<Part, 'symbol' | 'waiting'> {
  /** Those that are still in the text, at their present places. */
  mutants: JudgedMutant[];
  stale?: Staleness;
}

export interface PlacedGap extends FoldedGap {
  stale?: Staleness;
}

/** At its name, or else at the start of its first line. */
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
  | { state: 'judged'; gaps: number; detected: number; unknown: number; total: number; reasons: string[] }
);

export function moveMutants(part: Part, layout: Layout, text: string, lines: Lines): JudgedMutant[] {
  return [...part.mutants.values()].flatMap((mutant) => {
    const span =
      mutant.operator === AUTHORED
        ? onlyMatch(text, part.basis.source.slice(mutant.span.start, mutant.span.end))
        : layout.mutants.get(mutant.id)?.span;
    return span ? { ...mutant, span, location: lines.rangeOf(span) } : [];
  });
}

/** A mutant from the config is wherever its text is. One that did not apply has none, and stays at the start. */
function onlyMatch(text: string, wanted: string): Span | undefined {
  const start = text.indexOf(wanted);
  const isOnly = wanted === '' || (start >= 0 && start === text.lastIndexOf(wanted));
  return isOnly ? { start, end: start + wanted.length } : undefined;
}

export function editSince(judged: Layout, now: Layout, symbol: string): Staleness | undefined {
  const digestIn = (layout: Layout): string | undefined =>
    layout.functions.find(({ name }) => name === symbol)?.digest;
  if (digestIn(judged) !== digestIn(now)) return { kind: 'function' };
  // A changed constant or import can change any verdict. A new declaration is not in use yet.
  return [...judged.moduleCode].every((code) => now.moduleCode.has(code)) ? undefined : { kind: 'module' };
}

export function gapsOf(parts: readonly PlacedPart[], text: string): PlacedGap[] {
  const bySymbol = new Map(parts.map((part) => [part.symbol, part]));
  const stalenessOf = ({ id, symbol }: JudgedMutant): Staleness | undefined =>
    bySymbol.get(symbol)?.stale ?? (bySymbol.get(symbol)?.waiting?.has(id) ? { kind: 'waiting' } : undefined);
  return foldGaps({ source: text, mutants: parts.flatMap((part) => part.mutants) }).map((gap) => ({
    ...gap,
    stale: gap.mutants.map(stalenessOf).find(Boolean),
  }));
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

/** `requested` names the functions that a run has been asked for. */
export function functionsOf(
  parts: readonly PlacedPart[],
  layout: Layout,
  text: string,
  requested: ReadonlySet<string>,
): FunctionStatus[] {
  const lines = new Lines(text);
  const sizes = new Map<string, number>();
  for (const { symbol } of layout.mutants.values()) sizes.set(symbol, (sizes.get(symbol) ?? 0) + 1);

  return layout.functions.map(({ name, span }): FunctionStatus => {
    const place = { name, location: lines.rangeOf(span) };
    const part = parts.find(({ symbol }) => symbol === name);
    const size = sizes.get(name);
    if (requested.has(name) && !part?.waiting) return { ...place, state: 'starting' };
    if (!part || !size) return { ...place, state: 'unjudged' };
    const { mutants, waiting, stale } = part;
    if (waiting?.size) {
      const done = mutants.filter(({ id }) => !waiting.has(id)).length;
      return { ...place, state: 'running', done, total: mutants.length };
    }
    if (stale) return { ...place, state: 'stale', stale };

    const { detected, pending, ignored, rejected } = tally(mutants);
    const authored = mutants.filter(({ id }) => !layout.mutants.has(id)).length;
    const reasons = mutants.flatMap(({ status, reason }) => (status === 'Pending' && reason ? reason : []));
    return {
      ...place,
      state: 'judged',
      gaps: foldGaps({ source: text, mutants }).length,
      detected,
      // A run on some of its lines must not read as a verdict on the whole function.
      unknown: pending + size + authored - mutants.length,
      total: size + authored - ignored - rejected,
      reasons: [...new Set(reasons)],
    };
  });
}
