// A set of values that an expression can have, and what holds for all of them.
import type { Node } from '@babel/types';
import type { Relation } from '../../probe/core/protocol';

export type Primitive = string | number | boolean | null | undefined;

/** One primitive, or any value of a kind. A `count` is a length, and a `number` is any but `-0`. */
export type Value =
  | { kind: 'exact'; is: Primitive }
  | { kind: 'string' | 'count' | 'number' | 'array' | 'object' | 'function' };

/** Undefined where nothing is known. */
export type Values = Value[] | undefined;

export const exactly = (is: Primitive): Value => ({ kind: 'exact', is });
export const STRING: Value[] = [{ kind: 'string' }];
export const BOOLEAN = [exactly(true), exactly(false)];
export const NUMBER: Value[] = [{ kind: 'number' }, exactly(-0)];

export function union(sets: Values[]): Values {
  const all = sets.flatMap((values) => values ?? []);
  const keyOf = (value: Value): string =>
    value.kind === 'exact' ? `${typeof value.is} ${isMinusZero(value) ? '-0' : value.is}` : value.kind;
  return sets.includes(undefined)
    ? undefined
    : [...new Map(all.map((value) => [keyOf(value), value])).values()];
}

/** What `typeof` gives. */
export function typeOf(value: Value): string {
  if (value.kind === 'exact') return typeof value.is;
  return value.kind === 'count' ? 'number' : value.kind === 'array' ? 'object' : value.kind;
}

export function areAll(values: Values, type: 'number' | 'string' | 'array'): boolean {
  return holdsForAll(values, (value) => (type === 'array' ? value.kind : typeOf(value)) === type) === true;
}

export function isMinusZero(value: Value): boolean {
  return value.kind === 'exact' && Object.is(value.is, -0);
}

export function isNullish(value: Value): boolean {
  return value.kind === 'exact' && (value.is === null || value.is === undefined);
}

export function isTruthy(value: Value): boolean | undefined {
  if (value.kind === 'exact') return Boolean(value.is);
  return isObject(value) ? true : undefined;
}

/** The answer that all the values give, if they agree. */
export function holdsForAll(
  values: Values,
  test: (value: Value) => boolean | undefined,
): boolean | undefined {
  const [answer, ...others] = new Set(values?.map(test));
  return others.length === 0 ? answer : undefined;
}

/** What `===` gives. */
export function isIdentical(a: Value, b: Value): boolean | undefined {
  if (a.kind === 'exact' && b.kind === 'exact') return a.is === b.is;
  return typeOf(a) !== typeOf(b) || isNullish(a) || isNullish(b) ? false : undefined;
}

/** How two numbers can be ordered. Undefined unless both are numbers. */
export function relationsOf(left: Values, right: Values): Set<Relation> | undefined {
  if (!left || !right || !areAll(left, 'number') || !areAll(right, 'number')) return undefined;
  const relations = new Set<Relation>();
  for (const [aLow, aHigh] of left.map(rangeOf))
    for (const [bLow, bHigh] of right.map(rangeOf)) {
      if (aLow < bHigh) relations.add('less');
      if (aLow <= bHigh && bLow <= aHigh) relations.add('equal');
      if (aHigh > bLow) relations.add('greater');
    }
  if ([...left, ...right].some(mayBeNaN)) relations.add('unordered');
  return relations;
}

/** The values of a written type. Undefined for one that needs the compiler, such as an alias. */
export function valuesOfType(type: Node): Values {
  switch (type.type) {
    case 'TSNumberKeyword':
      return NUMBER;
    case 'TSStringKeyword':
      return STRING;
    case 'TSBooleanKeyword':
      return BOOLEAN;
    case 'TSUndefinedKeyword':
      return [exactly(undefined)];
    case 'TSNullKeyword':
      return [exactly(null)];
    case 'TSArrayType':
      return [{ kind: 'array' }];
    case 'TSLiteralType':
      return type.literal.type === 'StringLiteral' ? [exactly(type.literal.value)] : undefined;
    case 'TSUnionType':
      return union(type.types.map(valuesOfType));
    case 'TSTypeOperator':
      return type.operator === 'readonly' ? valuesOfType(type.typeAnnotation) : undefined;
    default:
      return undefined;
  }
}

function isObject({ kind }: Value): boolean {
  return kind === 'array' || kind === 'object' || kind === 'function';
}

function rangeOf(value: Value): [low: number, high: number] {
  if (value.kind === 'exact') return [Number(value.is), Number(value.is)];
  return [value.kind === 'count' ? 0 : -Infinity, Infinity];
}

function mayBeNaN(value: Value): boolean {
  return value.kind === 'number' || (value.kind === 'exact' && Number.isNaN(value.is));
}
