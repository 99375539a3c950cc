// Changes one value of a candidate: at random, or so that a comparison which it made comes out otherwise.
import { generate, orUndefined, type Material } from './generate';
import { withoutOnePart, type Place } from './places';
import type { Candidate, Shape, Value } from './protocol';
import { fieldOf, is, isSame, UNDEFINED } from './values';

/** Larger numbers and longer texts are hard to read, and may make the code take much time or memory. */
const MAX_NUMBER = 1e13;
const MAX_TEXT = 64;
const MAX_ITEMS = 5;
const DAY_MS = 86_400_000;

export type Operands = [left: number, right: number] | [left: string, right: string];

export function varied(place: Place, material: Material): Candidate | undefined {
  const { declared, name, shape } = place;
  if (is(place.value, 'new') && place.value.name === 'Date')
    return place.replace(otherDate(place.value, material));
  const changesKind = declared.kind === 'union' && (shape.kind === 'one' || material.random.oneIn(4));
  const isAny = declared.kind === 'any' && material.random.oneIn(8);
  const other = isAny
    ? material.random.pick([null, UNDEFINED, generate(declared, name, material)])
    : changesKind
      ? generate(declared, name, material)
      : otherValue(place, material);
  return other === undefined || !isSmall(other, place.value) || isSame(other, place.value)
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
      else if (typeof value === 'string' && shape.kind === 'string') others = textsNear(value, left, right);
    }
    return others
      .filter((other) => isSmall(other, value) && other !== value)
      .map((other) => place.replace(other));
  });
}

/** The numbers may be the text's length, or the code of one of its characters. */
function textsNear(text: string, left: number, right: number): string[] {
  const near = [right, right + 1, right - 1].filter((number) => Number.isInteger(number) && number >= 0);
  if (text.length === left && right < MAX_TEXT)
    return near.map((length) => text.padEnd(length, 'a').slice(0, length));
  const character = left > 0 && left < 2 ** 16 && right < 2 ** 16 ? String.fromCharCode(left) : '';
  const places = character ? new Set([text.lastIndexOf(character), text.indexOf(character)]) : [];
  return [...places].flatMap((at) =>
    at < 0 ? [] : near.map((code) => text.slice(0, at) + String.fromCharCode(code) + text.slice(at + 1)),
  );
}

function numbersNear(value: number, left: number, right: number): number[] {
  if (value === left || value === right) return [0, 1, -1].map((step) => left + right - value + step);
  return [value + right - left, value + left - right, (value * right) / left].filter(Number.isInteger);
}

function isSmall(value: Value, before: Value): boolean {
  const most = Math.max(
    MAX_TEXT,
    typeof before === 'string' && before.length < 2 * MAX_TEXT ? before.length + MAX_TEXT / 2 : 0,
  );
  if (typeof value === 'number') return Math.abs(value) <= MAX_NUMBER && !Object.is(value, -0);
  if (typeof value === 'string') return value.length <= most && !/\p{Surrogate}/u.test(value);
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
  const near = [0, 1, 2, -1, -value, value + 1, value - 1, value * 2, value * 10, value * 1000, value + 0.5];
  return random.pick([...choices, ...near, Math.round(value / 2)]);
}

function otherDate(date: Extract<Value, { kind: 'new' }>, { random, examples }: Material): Value {
  const [text] = date.args;
  const days = (random.pick([1 / 24, 1, 1, 2, 7, 30, 365]) ?? 1) * (random.oneIn(2) ? 1 : -1);
  const known = random.oneIn(3)
    ? random.pick(examples.filter((other) => /^\d{4}-.*Z$/.test(other)))
    : undefined;
  return {
    ...date,
    args: [known ?? new Date(Date.parse(typeof text === 'string' ? text : '') + days * DAY_MS).toJSON()],
  };
}

/** Words, and single other characters. */
export function tokensOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+|[^]/gu) ?? [];
}

function otherText(text: string, { random, strings, examples }: Material): string {
  const tokens = tokensOf(text);
  const known = random.pickEarly(strings) ?? 'a';
  const word = random.pick(['a', 'b', 'foo', '1']) ?? '';
  const piece = random.pick([known, known, known + word, word + known, random.pick(tokensOf(known))]) ?? '';
  const at = random.below(tokens.length + 1);
  const [other, character] = [tokensOf(random.pick(examples) ?? known), random.below(text.length)];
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
    () => text + tokens.slice(at).join(''),
    () => tokens.slice(0, at).join('') + other.slice(random.below(other.length)).join(''),
    () => text.slice(0, character) + (random.pick(Array.from(piece)) ?? '') + text.slice(character + 1),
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
