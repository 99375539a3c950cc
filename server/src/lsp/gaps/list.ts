// The Gaps view: files, their functions, and the gaps in those. Those most worth closing come first.
import path from 'node:path';
import type { FunctionWithGaps, GapList } from '../../../../shared/protocol';
import {
  countsOf,
  foldedAway,
  foldGaps,
  gapLabel,
  plainStep,
  unknownCounts,
  whyStale,
  worthOf,
  type FoldedGap,
  type JudgedText,
} from '../../gaps';
import { groupBy } from '../../group-by';
import { pathOf, toLspRange, uriOf } from '../protocol/convert';
import { openDocumentAt, type Session } from '../session';
import { className } from './wording';

export async function gapList(session: Session): Promise<GapList> {
  const files: { uri: string; gaps: FoldedGap[] }[] = [];
  const texts: JudgedText[] = [];
  let [pending, leftOut, setAside] = [0, 0, 0];
  for (const workspace of session.roots.all) {
    const { root, results, store } = workspace;
    const isShownHere = async (file: string): Promise<boolean> =>
      (await session.roots.showing(path.join(root, file)))?.workspace === workspace;
    for (const file of await results.filesWithResults()) {
      if (!(await isShownHere(file))) continue;
      const absolute = path.join(root, file);
      const placed = await results.findingsIn(file, openDocumentAt(session, absolute)?.getText());
      texts.push(placed);
      const gaps = foldGaps(placed);
      if (gaps.length > 0) files.push({ uri: uriOf(absolute), gaps });
      // Otherwise the count would come and go with each run, and move the rows under the pointer.
      const mutants = placed.mutants.filter(({ stale }) => stale?.kind !== 'waiting');
      pending += countsOf([{ ...placed, mutants }]).totals.pending;
    }
    setAside += store.results?.setAside?.length ?? 0;
    for (const { file } of store.results?.leftOut ?? []) if (await isShownHere(file)) leftOut++;
  }
  const sorted = byWorth(files, ({ gaps }) => gaps).map(({ uri, gaps }) => ({ uri, gaps: gaps.length }));
  const unknown = unknownCounts(pending, leftOut, setAside);
  const others = foldedAway(countsOf(texts)).join(' and ');
  return {
    files: sorted,
    foldedAway: others ? `Only in the gap report: ${others}.` : undefined,
    unknown: unknown ? `Unknown: ${unknown}. The gap report has the reasons.` : undefined,
  };
}

export async function functionsWithGaps(session: Session, uri: string): Promise<FunctionWithGaps[]> {
  const located = await session.roots.showing(pathOf(uri));
  if (!located) return [];
  const { workspace, file } = located;
  const text = openDocumentAt(session, path.join(workspace.root, file))?.getText();
  const gaps = byWorth(await workspace.results.gapsIn(file, text), (gap) => [gap]);
  const functions = groupBy(gaps, ({ mutants }) => [mutants[0].symbol]);
  return byWorth([...functions], ([, own]) => own).map(([name, own]) => ({
    name,
    gaps: own.map((gap) => ({
      id: gap.mutants[0].id,
      kind: gap.kind,
      class: className(gap),
      label: gapLabel(gap),
      step: plainStep(gap.mutants[0].gap),
      directive: gap.mutants[0].gap.directive,
      range: toLspRange(gap.location),
      stale: gap.stale && whyStale(gap.stale),
      isProvisional: gap.stale?.kind === 'provisional' || undefined,
    })),
  }));
}

/** By the highest worth among the gaps of each, and then by their sum. */
function byWorth<Item>(items: Item[], gapsOf: (item: Item) => FoldedGap[]): Item[] {
  return items
    .map((item) => {
      const worths = gapsOf(item).map(worthOf);
      return { item, best: Math.max(...worths), sum: worths.reduce((sum, worth) => sum + worth, 0) };
    })
    .toSorted((a, b) => b.best - a.best || b.sum - a.sum)
    .map(({ item }) => item);
}
