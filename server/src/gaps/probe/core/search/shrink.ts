// What makes a candidate easy to read, and the simpler ones to try in its place.
import { placesIn, withoutOnePart, type Place } from './places';
import type { Candidate, Shape, Template, Value } from './protocol';
import { is, isSame, keyOf, leavesOf, sizeOf } from './values';
import { tokensOf } from './vary';

const STEP_COST = 4;
/** A value that neither the tests nor the code have is a little harder to trust. */
const NEW_VALUE_COST = 1.5;
const CHANGED_HOLE_COST = 2;

export class Simplicity {
  private readonly familiar: Set<string>;

  constructor(
    private readonly template: Template,
    private readonly seeds: Value[][],
    private readonly objects: Shape[],
    known: Value[],
  ) {
    this.familiar = new Set([...seeds.flat().flatMap(leavesOf), ...known].map(keyOf));
  }

  costOf({ values, changed, omitted }: Candidate): number {
    const { holes, steps } = this.template;
    let cost = STEP_COST * (steps.length - omitted.length);
    for (const at of changed) {
      const [hole, value] = [holes[at], values[at]];
      if (!hole || value === undefined || omitted.includes(hole.step)) continue;
      const isNew = (leaf: Value): boolean => typeof leaf !== 'boolean' && !this.familiar.has(keyOf(leaf));
      cost += sizeOf(value) + NEW_VALUE_COST * leavesOf(value).filter(isNew).length;
      if (!hole.needsValue) cost += CHANGED_HOLE_COST;
    }
    return cost;
  }

  /** The boldest come first. `isOdd` if its texts have been changed so often that they no longer look like a seed. */
  simplerThan(candidate: Candidate, isOdd: boolean): Candidate[] {
    const { holes } = this.template;
    const asWritten = candidate.changed.flatMap((at) => {
      const value = this.seeds[0]?.[at];
      if (holes[at]?.needsValue || value === undefined) return [];
      return {
        ...candidate,
        values: candidate.values.with(at, value),
        changed: candidate.changed.filter((other) => other !== at),
      };
    });
    const smaller = placesIn(candidate, holes, this.objects).flatMap((place) =>
      simplerValues(place, isOdd).map((value) => place.replace(value)),
    );
    const cost = this.costOf(candidate);
    return [...withFewerSteps(this.template, candidate), ...asWritten, ...smaller].filter(
      (other) => this.costOf(other) < cost,
    );
  }
}

/** First with all queries but one left out, and then with any one step left out that no other needs. */
export function withFewerSteps({ steps }: Template, candidate: Candidate): Candidate[] {
  const kept = [...steps.keys()].filter((at) => !candidate.omitted.includes(at));
  const without = (some: number[]): Candidate => ({
    ...candidate,
    omitted: [...candidate.omitted, ...some].toSorted((a, b) => a - b),
  });
  const queries = kept.filter((at) => steps[at]?.kind === 'query');
  const spare = kept.filter((at) => !kept.some((other) => steps[other]?.needs.includes(at)));
  return [
    ...(queries.length > 2 ? queries : []).map((one) => without(queries.filter((at) => at !== one))),
    ...(kept.length > 1 ? spare : []).toReversed().map((at) => without([at])),
  ];
}

function simplerValues(place: Place, isOdd: boolean): Value[] {
  const { value, shape } = place;
  if (is(value, 'array', 'object')) return withoutOnePart(place);
  if (typeof value === 'number' && shape.kind === 'number') {
    const rounded = [1, 2].map((digits) => Number(value.toPrecision(digits)));
    return [...rounded, Math.abs(value), Math.round(value), 1, 2, 10, 100].filter(
      (other) => !isSame(other, value),
    );
  }
  if (typeof value !== 'string' || shape.kind !== 'string' || (!isOdd && value.length <= 32)) return [];
  const tokens = tokensOf(value);
  const shorter = [4, 2, 1].flatMap((count) => tokens.map((_, at) => tokens.toSpliced(at, count).join('')));
  const plainer = tokens.map((token, at) => tokens.with(at, token.length > 3 ? 'foo' : 'a').join(''));
  return [...new Set(['foo', ...shorter, ...plainer])];
}
