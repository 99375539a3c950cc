import { posix } from 'node:path';
import { readEach, type Snapshot } from '../../git';
import { groupBy } from '../../group-by';
import { similarity, sketchOf, type Sketch } from '../file/similarity';
import { isCheckedFile } from '../languages';

const SIMILAR = 0.5;
/** A lower threshold, for the same name in another folder or with another extension. */
const SIMILAR_IF_SAME_NAME = 0.25;
/** A hash that more files than this share is too common to identify one. */
const MOST_SHARING = 50;
const KEPT_SKETCHES = 20_000;

export interface Difference {
  added: string[];
  modified: string[];
  deleted: string[];
}

/** By the id of the content. */
const knownSketches = new Map<string, Sketch>();

export function differenceOf(before: Snapshot, after: Snapshot): Difference {
  const [added, modified]: [string[], string[]] = [[], []];
  for (const [file, { id }] of after.files) {
    const earlier = before.files.get(file);
    if (!earlier) added.push(file);
    else if (earlier.id !== id) modified.push(file);
  }
  return { added, modified, deleted: [...before.files.keys()].filter((file) => !after.files.has(file)) };
}

/** Maps each new path to the old one. Git cannot detect these, as a side may not be a commit. */
export async function findRenames(
  before: Snapshot,
  after: Snapshot,
  { added, modified, deleted }: Difference,
): Promise<Map<string, string>> {
  const [renames, taken] = [new Map<string, string>(), new Set<string>()];
  const pair = (to: string, from: string | undefined): void => {
    if (from === undefined || renames.has(to) || taken.has(from)) return;
    renames.set(to, from);
    taken.add(from);
  };
  for (const keyOf of [
    (file: string, id?: string) => `${id} ${stemOf(file)}`,
    (_: string, id?: string) => `${id}`,
  ]) {
    const gone = groupBy(
      deleted.filter((file) => !taken.has(file)),
      (file) => [keyOf(file, before.files.get(file)?.id)],
    );
    for (const file of added)
      if (!renames.has(file)) pair(file, gone.get(keyOf(file, after.files.get(file)?.id))?.shift());
  }

  const arrived = added.filter((file) => isCheckedFile(file) && !renames.has(file));
  const [gone, edited] = [
    deleted.filter((file) => isCheckedFile(file) && !taken.has(file)),
    modified.filter(isCheckedFile),
  ];
  if (arrived.length === 0 || gone.length + edited.length === 0) return renames;
  const [old, now] = await Promise.all([
    sketches(before, [...gone, ...edited]),
    sketches(after, [...arrived, ...edited]),
  ]);
  const alike = (from: string, to: string): number => similarity(old.get(from) ?? [], now.get(to) ?? []);
  // As when `index.ts` moves to `core.ts`, and a new `index.ts` exports it.
  const replaced = edited.filter((file) => alike(file, file) < SIMILAR_IF_SAME_NAME);
  const holders = groupBy([...gone, ...replaced], (file) => old.get(file) ?? []);
  const pairs = arrived.flatMap((to) => {
    const sharing = (now.get(to) ?? [])
      .map((hash) => holders.get(hash) ?? [])
      .filter(({ length }) => length <= MOST_SHARING);
    return Array.from(new Set(sharing.flat()), (from) => {
      const bonus = stemOf(from) === stemOf(to) ? SIMILAR - SIMILAR_IF_SAME_NAME : 0;
      return { from, to, score: alike(from, to) + bonus };
    });
  });
  for (const { from, to, score } of pairs.toSorted((a, b) => b.score - a.score))
    if (score >= SIMILAR) pair(to, from);
  return renames;
}

async function sketches(snapshot: Snapshot, files: string[]): Promise<Map<string, Sketch | undefined>> {
  const idOf = (file: string): string => snapshot.files.get(file)?.id ?? '';
  if (knownSketches.size > KEPT_SKETCHES) knownSketches.clear();
  const found = new Map(files.map((file) => [file, knownSketches.get(idOf(file))]));
  await readEach(
    snapshot,
    files.filter((file) => !found.get(file)),
    (file, content) => {
      const sketch = 'text' in content ? sketchOf(content.text) : [];
      found.set(file, sketch);
      knownSketches.set(idOf(file), sketch);
    },
  );
  return found;
}

function stemOf(file: string): string {
  return posix.basename(file, posix.extname(file));
}
