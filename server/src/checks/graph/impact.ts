import type { Impact } from '../model';
import { componentsOf } from './components';
import type { ModuleGraph } from './module-graph';

const BITS = 32;

/** Follows 32 modules at a time, one per bit, so that a change to the whole project stays fast. */
export function impactOf(graph: ModuleGraph, paths: readonly string[]): Impact[] {
  const components = componentsOf(paths, (path) => graph.importersOf(path)).toReversed();
  const numbers = new Map(components.flatMap((members, number) => members.map((path) => [path, number])));
  const onward = components.map((members) => [
    ...new Set(members.flatMap((path) => graph.importersOf(path)).map((path) => numbers.get(path) ?? 0)),
  ]);
  const impacts: Impact[] = [];
  for (let first = 0; first < paths.length; first += BITS) {
    const batch = paths.slice(first, first + BITS);
    const [reachedBy, counts] = [new Int32Array(components.length), new Int32Array(BITS)];
    const mark = (number: number, bits: number): void =>
      void (reachedBy[number] = (reachedBy[number] ?? 0) | bits);
    batch.forEach((path, bit) => mark(numbers.get(path) ?? 0, 1 << bit));
    reachedBy.forEach((bits, number) => {
      if (bits === 0) return;
      for (const next of onward[number] ?? []) mark(next, bits);
      const size = components[number]?.length ?? 0;
      for (let bit = 0; bit < batch.length; bit++)
        counts[bit] = (counts[bit] ?? 0) + ((bits >>> bit) & 1) * size;
    });
    impacts.push(
      ...batch.map((path, bit) => ({
        path,
        importers: graph.importersOf(path),
        affected: (counts[bit] ?? 1) - 1,
      })),
    );
  }
  return impacts;
}
