// The candidates to try in place of a witness, as they may be easier to read.
import { placesIn, withoutOnePart, type Place } from './places';
import type { Candidate, Shape, Template, Value } from './protocol';
import { is, leavesOf } from './values';
import { tokensOf } from './vary';

const MAX_KNOWN = 12;

export function alternativesTo(
  candidate: Candidate,
  template: Template,
  seeds: Value[][],
  objects: Shape[],
): Candidate[] {
  const { holes } = template;
  const asWritten = candidate.changed.flatMap((at) => {
    const value = seeds[0]?.[at];
    if (holes[at]?.needsValue || value === undefined) return [];
    return {
      ...candidate,
      values: candidate.values.with(at, value),
      changed: candidate.changed.filter((other) => other !== at),
    };
  });
  const known = [...new Set(seeds.flat().flatMap(leavesOf))];
  const others = placesIn(candidate, holes, objects).flatMap((place) =>
    valuesFor(place, known).map((value) => place.replace(value)),
  );
  return [...withFewerSteps(template, candidate), ...asWritten, ...others];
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

function valuesFor(place: Place, known: Value[]): Value[] {
  const { value, shape } = place;
  if (is(value, 'array', 'object')) return withoutOnePart(place);
  const ofTests = known
    .filter((other): other is string | number => typeof other === shape.kind)
    .slice(0, MAX_KNOWN);
  if (typeof value === 'number' && shape.kind === 'number') {
    const rounded = [1, 2].map((digits) => Number(value.toPrecision(digits)));
    return [...ofTests, ...rounded, Math.abs(value), Math.round(value), 1, 2, 10, 100];
  }
  if (typeof value !== 'string' || shape.kind !== 'string') return [];
  const tokens = tokensOf(value);
  const spliced = (count: number, ...added: string[]): string[] =>
    [...tokens, ''].map((_, at) => tokens.toSpliced(at, count, ...added).join(''));
  // One end of it, joined to a text of the tests, may do the same and look like real data.
  const joined = ofTests.flatMap((text) =>
    [1, 2, 3].flatMap((count) => [
      `${text}${tokens.slice(-count).join('')}`,
      `${tokens.slice(0, count).join('')}${text}`,
    ]),
  );
  const renamed = ofTests.flatMap((text) =>
    tokensOf(String(text)).map((_, at, all) => all.with(at, 'foo').join('')),
  );
  return [
    ...new Set([
      ...renamed,
      ...ofTests,
      ...joined,
      'foo',
      ...[4, 2, 1].flatMap((count) => spliced(count)),
      ...spliced(1, 'foo'),
      ...spliced(0, 'foo'),
    ]),
  ];
}
