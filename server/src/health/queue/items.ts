import type { TrackedItem } from '../../../../shared/health';
import { newId } from './entries';
import type { Conclusion } from '../conclusion';

export interface Item extends TrackedItem {
  /** The id of the item that this one duplicated. */
  foldedInto?: string;
}

export function isTracked({ resolvedAt, foldedInto }: Item): boolean {
  return resolvedAt === undefined && foldedInto === undefined;
}

/** The items that a review opens or resolves. */
export function itemsAfter(items: Item[], { gaps, unknown }: Conclusion, time: string): Item[] {
  const high = gaps.filter(({ severity }) => severity === 'high');
  const open = items.filter(isTracked);
  return [
    ...open
      .filter(({ gap }) => !unknown.includes(gap) && !high.some(({ id }) => id === gap))
      .map((item) => ({ ...item, resolvedAt: time })),
    ...high
      .filter(({ id }) => !open.some(({ gap }) => gap === id))
      .map(({ id, detail }) => ({ id: newId(), gap: id, detail, firstSeen: time })),
  ];
}

export function foldItems(items: Item[]): Item[] {
  const open = items.filter(isTracked).toSorted((a, b) => a.firstSeen.localeCompare(b.firstSeen));
  return open.flatMap((item) => {
    const first = open.find(({ gap }) => gap === item.gap) ?? item;
    return first === item ? [] : { ...item, foldedInto: first.id };
  });
}
