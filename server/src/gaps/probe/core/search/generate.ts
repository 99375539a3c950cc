// Makes values from their shape alone, and finds the shape that a value has.
import type { Dictionary, Field, Fields, Shape, Value } from './protocol';
import type { Random } from './random';
import { is, isSame, UNDEFINED } from './values';

export interface Material extends Dictionary {
  random: Random;
  /** The fields of all objects in the seeds. */
  fields: Fields;
}

const PLAIN_NUMBERS = [1, 2, 3, 10, 100];
const PLAIN_WORDS = ['foo', 'bar'];
const SCALARS: Shape[] = [{ kind: 'string' }, { kind: 'number' }, { kind: 'boolean' }];

/** Optional parts are left out. `name` is that of the field or parameter. Nothing if no value is known to fit. */
export function generate(shape: Shape, name: string, material: Material): Value | undefined {
  const { random, strings, numbers, examples } = material;
  const [, used] =
    random.pick(material.fields.filter(([key, value]) => key === name && allows(shape, value))) ?? [];
  if (used !== undefined && (shape.kind === 'unknown' || random.oneIn(2))) return used;
  switch (shape.kind) {
    case 'string':
      return (
        (random.oneIn(2) ? random.pickEarly(random.oneIn(3) ? strings : examples) : undefined) ??
        exampleFor(name, random)
      );
    case 'number':
      return (random.oneIn(2) ? random.pickEarly(numbers) : undefined) ?? random.pick(PLAIN_NUMBERS);
    case 'boolean':
      return random.oneIn(2);
    case 'one':
      return shape.value;
    case 'any':
    case 'union': {
      const option = random.pick(shape.kind === 'any' ? SCALARS : shape.options);
      return option && generate(option, name, material);
    }
    case 'array': {
      const items = Array.from({ length: random.below(3) }, () => generate(shape.item, name, material));
      return { kind: 'array', items: items.filter((item) => item !== undefined) };
    }
    case 'tuple': {
      const fields = required(shape.items.slice(0, shape.items.findLastIndex(isRequired) + 1), material);
      return fields && { kind: 'array', items: fields.map(([, value]) => value) };
    }
    case 'object': {
      const fields = required(shape.fields.filter(isRequired), material);
      return fields && { kind: 'object', fields };
    }
    case 'function': {
      const returns = generate(shape.returns, name, material);
      return returns === undefined ? undefined : { kind: 'function', returns, isAsync: shape.isAsync };
    }
    default:
      return undefined;
  }
}

function isRequired({ isOptional }: Field): boolean {
  return !isOptional;
}

function required(fields: Field[], material: Material): Fields | undefined {
  const made: Fields = [];
  for (const { name, shape } of fields) {
    const value = generate(shape, name, material);
    if (value === undefined) return undefined;
    made.push([name, value]);
  }
  return made;
}

function exampleFor(name: string, random: Random): string {
  if (/e-?mail/i.test(name)) return 'user@example.com';
  if (/url|href|origin/i.test(name)) return 'https://example.com';
  if (/host|domain/i.test(name)) return 'example.com';
  return `${/path|base/i.test(name) ? '/' : ''}${random.pickEarly(PLAIN_WORDS)}`;
}

/** The most exact shape that allows the value. Where the type is not known, the value itself is the guide. */
export function shapeOf(value: Value, shape: Shape, objects: Shape[]): Shape {
  if (shape.kind === 'union')
    return shapeOf(value, shape.options.find((option) => allows(option, value)) ?? UNKNOWN, objects);
  if (shape.kind !== 'any' && shape.kind !== 'unknown' && allows(shape, value)) return shape;
  const inner = shape.kind === 'any' ? shape : UNKNOWN;
  if (typeof value === 'string') return { kind: 'string' };
  if (typeof value === 'number') return { kind: 'number' };
  if (typeof value === 'boolean') return { kind: 'boolean' };
  if (is(value, 'array')) return { kind: 'array', item: inner };
  if (is(value, 'function')) return { kind: 'function', returns: inner, isAsync: value.isAsync };
  if (!is(value, 'object')) return { kind: 'one', value };
  const fields = value.fields.map(([name]) => ({ name, shape: inner, isOptional: shape.kind === 'any' }));
  const known = value.fields.length > 0 ? objects.find((other) => allows(other, value)) : undefined;
  return known ?? { kind: 'object', fields };
}

const UNKNOWN: Shape = { kind: 'unknown' };

/** Looks at the top level only. */
function allows(shape: Shape, value: Value): boolean {
  switch (shape.kind) {
    case 'one':
      return isSame(shape.value, value) || (is(shape.value, 'new') && is(value, 'new'));
    case 'union':
      return shape.options.some((option) => allows(option, value));
    case 'array':
    case 'tuple':
      return is(value, 'array');
    case 'function':
      return is(value, 'function');
    case 'object':
      return (
        is(value, 'object') &&
        shape.fields.every(
          ({ name, isOptional }) => isOptional || value.fields.some(([key]) => key === name),
        ) &&
        value.fields.every(([key, own]) => {
          const field = shape.fields.find(({ name }) => name === key);
          return field ? field.shape.kind !== 'one' || isSame(field.shape.value, own) : shape.rest;
        })
      );
    default:
      return shape.kind === 'any' || shape.kind === 'unknown' || typeof value === shape.kind;
  }
}

/** An optional field may also be set to `undefined`, which a spread tells from its absence. */
export function orUndefined({ shape, isOptional }: Field, random: Random): Shape {
  return isOptional && random.oneIn(5) ? { kind: 'one', value: UNDEFINED } : shape;
}
