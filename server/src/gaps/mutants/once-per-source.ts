import type { ParsedSource } from '../../syntax';

/** Caches an analysis of a whole file that is consulted for each of its nodes. */
export function oncePerSource<Found extends object>(
  find: (source: ParsedSource) => Found,
): (source: ParsedSource) => Found {
  const known = new WeakMap<ParsedSource, Found>();
  return (source) => {
    const found = known.get(source) ?? find(source);
    known.set(source, found);
    return found;
  };
}
