// Verdicts are about the text that was judged. This moves them to the text as it is now, and marks the stale ones.
import {
  AUTHORED,
  type ChangeFinder,
  type JudgedMutant,
  type JudgedText,
  type Staleness,
  type StoredResult,
} from '../../gaps';
import { Lines, type Span } from '../../text';
import type { Layout } from './layout';
import type { Layouts } from './layouts';

/** Verdicts from an unfinished run have no `inputs` yet. */
export type FileVerdicts = StoredResult | (JudgedText & { file: string });

/** All of `results` are about one file. A mutant whose code is no longer in `text` is left out. */
export async function placeVerdicts(
  results: readonly FileVerdicts[],
  text: string,
  changes: ChangeFinder,
  layouts: Pick<Layouts, 'ofText' | 'ofJudged'>,
): Promise<JudgedText> {
  const placed = results.map(async (result): Promise<JudgedMutant[]> => {
    const changed = 'inputs' in result ? await changes.changedInput(result) : undefined;
    const byInput: Staleness | undefined =
      changed === undefined ? undefined : { kind: 'input', file: changed };
    if (result.source === text)
      return byInput ? result.mutants.map((mutant) => ({ ...mutant, stale: byInput })) : result.mutants;

    const [judged, now] = await Promise.all([
      layouts.ofJudged(result),
      layouts.ofText(result.file, text, result.source),
    ]);
    const lines = new Lines(text);
    return result.mutants.flatMap((mutant) => {
      const span =
        mutant.operator === AUTHORED
          ? onlyMatch(text, result.source.slice(mutant.span.start, mutant.span.end))
          : now.mutants.get(mutant.id)?.span;
      const stale = mutant.stale ?? editSince(judged, now, mutant.symbol) ?? byInput;
      return span ? { ...mutant, span, location: lines.rangeOf(span), stale } : [];
    });
  });
  return { source: text, mutants: (await Promise.all(placed)).flat() };
}

/** A mutant from the config is found by its text. If that text was never found, its span is empty and at offset 0. */
function onlyMatch(text: string, wanted: string): Span | undefined {
  const start = text.indexOf(wanted);
  const isOnly = wanted === '' || (start >= 0 && start === text.lastIndexOf(wanted));
  return isOnly ? { start, end: start + wanted.length } : undefined;
}

function editSince(judged: Layout, now: Layout, symbol: string): Staleness | undefined {
  const digestIn = (layout: Layout): string | undefined =>
    layout.functions.find(({ name }) => name === symbol)?.digest;
  if (digestIn(judged) !== digestIn(now)) return { kind: 'function' };
  // A changed constant or import can change any verdict. A new declaration is not in use yet.
  return [...judged.moduleCode].every((code) => now.moduleCode.has(code)) ? undefined : { kind: 'module' };
}
