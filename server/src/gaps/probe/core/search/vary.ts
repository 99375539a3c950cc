// Changes one value of a candidate: at random, or so that a comparison which it made comes out otherwise.
import { generate, orUndefined, type Material } from './generate';
import { withoutOnePart, type Place } from './places';
import type { Candidate, Shape, Value } from './protocol';
import { fieldOf, is, isSame, UNDEFINED } from './values';

/** Larger numbers and longer texts are hard to read, and may make the code take much time or memory. */
const MAX_NUMBER = 1e13;
const MAX_TEXT = 64;
const MAX_ITEMS = 5;

export type Operands = [left: number, right: number] | [left: string, right: string];

export function varied(place: Place, material: Material): Candidate | undefined {
  const { declared, name, shape } = place;
  const changesKind = declared.kind === 'union' && (shape.kind === 'one' || material.random.oneIn(4));
  const isAny = declared.kind === 'any' && material.random.oneIn(8);
  const other = isAny
    ? material.random.pick([null, UNDEFINED, generate(declared, name, material)])
    : changesKind
      ? generate(declared, name, material)
      : otherValue(place, material);
  return other === undefined || !isSmall(other) || isSame(other, place.value)
    ? undefined
    : place.replace(other);
}

/** The few changes that a type offers: the other truth value, each option, and each optional part. */
export function plainChanges(place: Place, material: Material): Candidate[] {
  const { value, declared, shape, name } = place;
  const both = (own: Shape, key: string): Value[] => {
    if (own.kind === 'boolean') return [true, false];
    if (own.kind === 'union') return own.options.flatMap((option) => both(option, key));
    if (own.kind === 'function')
      return both(own.returns, key).map((returns) => ({ kind: 'function', returns, isAsync: own.isAsync }));
    return [generate(own, key, material)].filter((made) => made !== undefined);
  };
  const others =
    typeof value === 'boolean' && shape.kind === 'boolean'
      ? [!value]
      : declared.kind === 'union'
        ? both(declared, name)
        : [];
  const next = is(value, 'array') && shape.kind === 'tuple' ? shape.items[value.items.length] : undefined;
  if (next && is(value, 'array'))
    others.push(
      ...both(next.shape, next.name).map((item): Value => ({ ...value, items: [...value.items, item] })),
    );
  if (is(value, 'object') && shape.kind === 'object')
    for (const field of shape.fields.filter((own) => fieldOf(value.fields, own.name) === undefined))
      others.push(
        ...both(field.shape, field.name).map((added): Value => ({
          ...value,
          fields: [...value.fields, [field.name, added]],
        })),
      );
  return others.filter((other) => !isSame(other, value)).map((other) => place.replace(other));
}

export function steered(places: Place[], [left, right]: Operands): Candidate[] {
  return places.flatMap((place) => {
    const { value, shape } = place;
    let others: Value[] = [];
    if (typeof left === 'string' && typeof right === 'string') {
      if (typeof value === 'string' && shape.kind === 'string')
        others = [value.replace(left, () => right), value.replace(right, () => left)];
    } else if (typeof left === 'number' && typeof right === 'number') {
      if (typeof value === 'number' && shape.kind === 'number') others = numbersNear(value, left, right);
      else if (
        typeof value === 'string' &&
        shape.kind === 'string' &&
        value.length === left &&
        right < MAX_TEXT
      )
        others = [right, right + 1, right - 1].map((length) => value.padEnd(length, 'a').slice(0, length));
    }
    return others.filter((other) => isSmall(other) && other !== value).map((other) => place.replace(other));
  });
}

function numbersNear(value: number, left: number, right: number): number[] {
  if (value === left || value === right) return [0, 1, -1].map((step) => left + right - value + step);
  return [value + right - left, value + left - right, (value * right) / left].filter(Number.isInteger);
}

function isSmall(value: Value): boolean {
  if (typeof value === 'number') return Math.abs(value) <= MAX_NUMBER && !Object.is(value, -0);
  if (typeof value === 'string') return value.length <= MAX_TEXT && !/\p{Surrogate}/u.test(value);
  return true;
}

function otherValue(place: Place, material: Material): Value | undefined {
  const { value, shape } = place;
  if (shape.kind === 'one') return undefined;
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'number') return otherNumber(value, material);
  if (typeof value === 'string') return otherText(value, material);
  const smaller = material.random.oneIn(3) ? material.random.pick(withoutOnePart(place)) : undefined;
  return smaller ?? withOnePartMore(place, shape, material);
}

function otherNumber(value: number, { random, numbers }: Material): number | undefined {
  const known = random.pickEarly(numbers) ?? 0;
  const choices = [known, known, known + 1, known - 1, known * 2, known * 1.5, value + known];
  const near = [0, 1, 2, -1, -value, value + 1, value - 1, value * 2, value * 10, value + 0.5];
  return random.pick([...choices, ...near, Math.round(value / 2)]);
}

/** Words, and single other characters. */
export function tokensOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+|[^]/gu) ?? [];
}

function otherText(text: string, { random, strings }: Material): string {
  const tokens = tokensOf(text);
  const known = random.pickEarly(strings) ?? 'a';
  const word = random.pick(['a', 'b', 'foo', '1']) ?? '';
  const piece = random.pick([known, known, known + word, word + known, random.pick(tokensOf(known))]) ?? '';
  const at = random.below(tokens.length + 1);
  const edits = [
    () => text + piece,
    () => text + piece,
    () => piece + text,
    () => tokens.toSpliced(at, 0, piece).join(''),
    () => tokens.toSpliced(at, 1, piece).join(''),
    () => tokens.toSpliced(at, 1 + random.below(2)).join(''),
    () => tokens.slice(0, at).join('') + random.pick([piece, '']),
    () => tokens.slice(at).join(''),
    () => tokens.toSpliced(at, 0, tokens[at] ?? '').join(''),
    () => known,
    () =>
      random.pick(['', ` ${text}`, `${text} `, ` ${text} `, text.toUpperCase(), text.toLowerCase()]) ?? '',
  ];
  return random.pick(edits)?.() ?? text;
}

function withOnePartMore({ value, name }: Place, shape: Shape, material: Material): Value | undefined {
  const { random } = material;
  if (is(value, 'array')) {
    const next = shape.kind === 'tuple' ? shape.items[value.items.length] : undefined;
    const own =
      next?.shape ?? (shape.kind === 'tuple' ? shape.rest : shape.kind === 'array' ? shape.item : undefined);
    if (!own || (!next && value.items.length >= MAX_ITEMS)) return undefined;
    const copy = shape.kind === 'array' && (own.kind === 'unknown' || random.oneIn(2));
    const item = copy ? random.pick(value.items) : generate(own, next?.name ?? name, material);
    const at = shape.kind === 'array' && random.oneIn(3) ? 0 : value.items.length;
    return item === undefined ? undefined : { ...value, items: value.items.toSpliced(at, 0, item) };
  }
  if (!is(value, 'object') || shape.kind !== 'object') return undefined;
  const other = shape.rest && {
    name: random.pick(['foo', 'bar']) ?? '',
    shape: shape.rest,
    isOptional: false,
  };
  const field = random.pick(
    [...shape.fields, ...(other ? [other] : [])].filter(
      (own) => !value.fields.some(([key]) => key === own.name),
    ),
  );
  const added = field && generate(orUndefined(field, random), field.name, material);
  return field && added !== undefined
    ? { ...value, fields: [...value.fields, [field.name, added]] }
    : undefined;
}
