import { diffLines, diffWordsWithSpace, type Change } from 'diff';
import type { Span } from '../../text';

/** Past this many changes a text counts as rewritten, which bounds the cost of comparing it. */
const LIMIT = { maxEditLength: 1000 };

interface Kept extends Span {
  shift: number;
}

/** Maps an offset in `before` to the same character in `after`, or to undefined if an edit removed it. */
export function carryOffsets(before: string, after: string): (offset: number) => number | undefined {
  const kept: Kept[] = [];
  let from = 0;
  let to = 0;
  for (const { value, added, removed } of changesBetween(before, after)) {
    if (!added && !removed) kept.push({ start: from, end: from + value.length, shift: to - from });
    if (!added) from += value.length;
    if (!removed) to += value.length;
  }
  return (offset) => {
    const run = kept.find(({ start, end }) => start <= offset && offset < end);
    return run && offset + run.shift;
  };
}

/** Lines first: by words alone, a new `export function` would be mistaken for the one below it. */
function changesBetween(before: string, after: string): Change[] {
  const lines = diffLines(before, after, LIMIT) ?? [];
  return lines.flatMap((change, index) => {
    const [previous, next] = [lines[index - 1], lines[index + 1]];
    if (change.added && previous?.removed) return [];
    if (!change.removed || !next?.added) return change;
    return diffWordsWithSpace(change.value, next.value, LIMIT) ?? [change, next];
  });
}
