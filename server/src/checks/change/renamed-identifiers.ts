import { readTexts } from '../../git';
import { groupBy } from '../../group-by';
import { Lines } from '../../text';
import type { ProjectChange } from './change';
import type { LocatedViolation } from './pairing';

const WORD = /[\p{L}\p{N}_$]+/gu;
/** A renamed identifier changes in at least two places: its declaration and one use. */
const LEAST_PLACES = 2;

interface Text {
  wordsAt: (seen: LocatedViolation) => string[];
  count: (word: string) => number;
}

/** The unpaired violations that differ from a vanished one only by an identifier that was renamed throughout. */
export async function explainedByRename(
  change: ProjectChange,
  open: Iterable<LocatedViolation>,
  gone: Iterable<LocatedViolation>,
): Promise<LocatedViolation[]> {
  const keyOf = ({ rule, former, symbol, measure }: LocatedViolation): string[] =>
    measure === undefined ? [[rule, former, symbol].join('\0')] : [];
  const offered = groupBy(gone, keyOf);
  const waiting = [...open].filter((seen) => keyOf(seen).some((key) => offered.has(key)));
  const [now, then] = await Promise.all([
    readTexts(change.after.snapshot, new Set(waiting.map(({ path }) => path))),
    readTexts(change.before.snapshot, new Set(waiting.map(({ former }) => former ?? ''))),
  ]);
  return [...groupBy(waiting, ({ path }) => [path])].flatMap(([path, inFile]) => {
    const [after, before] = [read(now.get(path)), read(then.get(change.originOf(path)))];
    const isRenamed = (old: string, name: string): boolean =>
      before.count(old) - after.count(old) >= LEAST_PLACES &&
      after.count(name) - before.count(name) >= LEAST_PLACES;
    return inFile.filter((seen) => {
      const [words, candidates] = [after.wordsAt(seen), offered.get(keyOf(seen)[0] ?? '') ?? []];
      const index = candidates.findIndex((candidate) => {
        const olds = before.wordsAt(candidate);
        const differing = olds.flatMap((old, at) =>
          old === words[at] ? [] : [[old, words[at] ?? ''] as const],
        );
        const isOneName = new Set(differing.map(String)).size === 1;
        return (
          olds.length === words.length && isOneName && differing.every(([old, name]) => isRenamed(old, name))
        );
      });
      return index !== -1 && candidates.splice(index, 1).length > 0;
    });
  });
}

function read(text = ''): Text {
  const [lines, places] = [new Lines(text), groupBy(text.match(WORD) ?? [], (word) => [word])];
  return {
    wordsAt({ range }) {
      const { start, end } = lines.spanOf(range);
      return text.slice(start, end).match(WORD) ?? [];
    },
    count: (word) => places.get(word)?.length ?? 0,
  };
}
