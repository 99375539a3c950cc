import { shapeOf } from './generate';
import type { Candidate, Hole, Shape, Value } from './protocol';
import { is, isLiteral } from './values';

/** One value inside a candidate, at any depth. */
export interface Place {
  value: Value;
  /** As it is declared, and narrowed to the value. */
  declared: Shape;
  shape: Shape;
  /** Of the nearest field or parameter. */
  name: string;
  /** The candidate with another value here. */
  replace(value: Value): Candidate;
}

export function placesIn(candidate: Candidate, holes: Hole[], objects: Shape[]): Place[] {
  const places: Place[] = [];
  const visit = (value: Value, declared: Shape, name: string, replace: Place['replace']): void => {
    const shape = shapeOf(value, declared, objects);
    places.push({ value, declared, shape, name, replace });
    if (is(value, 'array'))
      value.items.forEach((item, at) => {
        const own = shape.kind === 'tuple' ? shape.items[at] : undefined;
        const rest = shape.kind === 'tuple' ? shape.rest : shape.kind === 'array' ? shape.item : undefined;
        visit(item, own?.shape ?? rest ?? { kind: 'unknown' }, own?.name ?? name, (other) =>
          replace({ ...value, items: value.items.with(at, other) }),
        );
      });
    else if (is(value, 'object') && shape.kind === 'object')
      value.fields.forEach(([key, field], at) => {
        const own = shape.fields.find((other) => other.name === key)?.shape ?? shape.rest;
        visit(field, own ?? { kind: 'unknown' }, key, (other) =>
          replace({ ...value, fields: value.fields.with(at, [key, other]) }),
        );
      });
    else if (is(value, 'function') && shape.kind === 'function')
      visit(value.returns, shape.returns, name, (returns) => replace({ ...value, returns }));
  };
  candidate.values.forEach((value, at) => {
    const hole = holes[at];
    if (!hole || !isLiteral(value) || candidate.omitted.includes(hole.step)) return;
    visit(value, hole.shape, hole.name, (other) => ({
      ...candidate,
      values: candidate.values.with(at, other),
      changed: candidate.changed.includes(at)
        ? candidate.changed
        : [...candidate.changed, at].toSorted((a, b) => a - b),
    }));
  });
  return places;
}

/** The value without one of its optional parts, for each that it has. */
export function withoutOnePart({ value, shape }: Place): Value[] {
  if (is(value, 'array')) {
    const fixed = shape.kind === 'tuple' ? shape.items : [];
    const mayGo = (at: number): boolean =>
      at >= fixed.length
        ? shape.kind !== 'tuple' || shape.rest?.kind !== 'unknown'
        : at === value.items.length - 1 && fixed[at]?.isOptional === true;
    return value.items.flatMap((_, at) =>
      mayGo(at) ? { ...value, items: value.items.toSpliced(at, 1) } : [],
    );
  }
  if (!is(value, 'object') || shape.kind !== 'object') return [];
  return value.fields.flatMap(([key], at) =>
    (shape.fields.find(({ name }) => name === key)?.isOptional ?? true)
      ? { ...value, fields: value.fields.toSpliced(at, 1) }
      : [],
  );
}
