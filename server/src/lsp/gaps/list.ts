// The Gaps view: files, their functions, and the gaps in those, each with the most worth closing first.
import path from 'node:path';
import type { FileWithGaps, FunctionWithGaps, UnknownCounts } from '../../../../shared/protocol';
import { gapLabel, plainStep, worthOf, type FoldedGap } from '../../gaps';
import { pathOf, toLspRange, uriOf } from '../protocol/convert';
import { textAt, type Session } from '../session';
import { className, whyStale } from './wording';

export async function filesWithGaps({ roots }: Session): Promise<FileWithGaps[]> {
  const files: (FileWithGaps & { all: FoldedGap[] })[] = [];
  for (const workspace of roots.all) {
    for (const [file, all] of await workspace.results.gapsByFile()) {
      const absolute = path.join(workspace.root, file);
      const isShownHere = (await roots.showing(absolute))?.workspace === workspace;
      if (isShownHere) files.push({ uri: uriOf(absolute), gaps: all.length, all });
    }
  }
  return worthiestFirst(files, ({ all }) => all).map(({ uri, gaps }) => ({ uri, gaps }));
}

export async function unknownCounts({ roots }: Session): Promise<UnknownCounts> {
  const counts = { pending: 0, leftOut: 0 };
  for (const { root, results } of roots.all) {
    for (const { file, pending, isLeftOut } of await results.unknownByFile()) {
      if ((await roots.showing(path.join(root, file)))?.workspace.root !== root) continue;
      counts.pending += pending;
      counts.leftOut += Number(isLeftOut);
    }
  }
  return counts;
}

export async function functionsWithGaps(session: Session, uri: string): Promise<FunctionWithGaps[]> {
  const located = await session.roots.showing(pathOf(uri));
  if (!located) return [];
  const { workspace, file } = located;
  const text = await textAt(session, path.join(workspace.root, file));
  const gaps = worthiestFirst(await workspace.results.gapsIn(file, text), (gap) => [gap]);
  const functions = [...new Set(gaps.map(({ mutants }) => mutants[0].symbol))].map((name) => ({
    name,
    own: gaps.filter(({ mutants }) => mutants[0].symbol === name),
  }));
  return worthiestFirst(functions, ({ own }) => own).map(({ name, own }) => ({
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
    })),
  }));
}

/** By the worthiest gap of each, and then by all its gaps together. */
function worthiestFirst<Item>(items: Item[], gapsOf: (item: Item) => FoldedGap[]): Item[] {
  return items
    .map((item) => {
      const worths = gapsOf(item).map(worthOf);
      return { item, best: Math.max(...worths), sum: worths.reduce((sum, worth) => sum + worth, 0) };
    })
    .toSorted((a, b) => b.best - a.best || b.sum - a.sum)
    .map(({ item }) => item);
}
