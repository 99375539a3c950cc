// A floor is the lowest value that a count has had. Comparing with the previous review instead would show a rise only once.
import * as z from 'zod';
import type { GapReport, JudgedFile, JudgedFunction } from './model';

/** A higher count becomes the new floor after this long. */
const ACCEPTED_AFTER_MS = 7 * 24 * 3_600_000;

const floor = z.object({ least: z.int(), exceededAt: z.iso.datetime().optional() });

export const floorsSchema = z.object({
  ignores: floor.optional(),
  /** By `floorKey`. */
  functions: z.record(z.string(), floor),
});

export type Floors = z.infer<typeof floorsSchema>;
type Floor = z.infer<typeof floor>;

export const NO_FLOORS: Floors = { functions: {} };

/** Afterwards, a floor has `exceededAt` exactly while its count is above it. */
export function advanceFloors(
  floors: Floors,
  { ignores, report, time }: { ignores?: number; report?: GapReport; time: string },
): Floors {
  const gone = new Set(report ? Object.keys(floors.functions) : []);
  const functions = { ...floors.functions };
  // A partial run drops other files' stale results, but those files must keep their floors.
  const waiting = new Set([...(report?.unjudged ?? []), ...(report?.files ?? []).map(({ path }) => path)]);
  for (const file of report?.files ?? []) {
    for (const judged of file.functions) {
      const key = floorKey(file, judged);
      gone.delete(key);
      const { unjudged, pending, undetected, rejected } = judged;
      // Only the count of a whole function can be compared.
      if (unjudged + pending === 0)
        functions[key] = advance(functions[key], undetected, undetected + rejected, time);
    }
  }
  for (const key of gone) if (!waiting.has(JSON.parse(key)[0])) delete functions[key];
  return {
    ignores: ignores === undefined ? floors.ignores : advance(floors.ignores, ignores, ignores, time),
    functions,
  };
}

export function floorKey({ path }: JudgedFile, { name }: JudgedFunction): string {
  return JSON.stringify([path, name]);
}

/** The count is known only to lie from `atLeast` to `atMost`. */
function advance(earlier: Floor | undefined, atLeast: number, atMost: number, time: string): Floor {
  if (!earlier) return { least: atMost };
  if (atLeast <= earlier.least) return { least: Math.min(earlier.least, atMost) };
  const { least, exceededAt = time } = earlier;
  return Date.parse(time) - Date.parse(exceededAt) < ACCEPTED_AFTER_MS
    ? { least, exceededAt }
    : { least: atMost };
}
