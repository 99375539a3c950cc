import type { Compound, Fields, Value } from './protocol';

// Taken at load, as tests replace it.
const { stringify } = JSON;

export const UNDEFINED: Value = { kind: 'constant', code: 'undefined' };
export const OPAQUE: Value = { kind: 'opaque' };

export function keyOf(data: unknown): string {
  return stringify(data);
}

export function isSame(a: unknown, b: unknown): boolean {
  return a === b || keyOf(a) === keyOf(b);
}

export function is<Kind extends Compound['kind']>(
  value: Value | undefined,
  ...kinds: Kind[]
): value is Extract<Compound, { kind: Kind }> {
  return typeof value === 'object' && value !== null && kinds.some((kind) => kind === value.kind);
}

export function isUndefined(value: Value | undefined): boolean {
  return value === undefined || (is(value, 'constant') && value.code === 'undefined');
}

export function fieldOf(fields: Fields, name: string): Value | undefined {
  return fields.find(([other]) => other === name)?.[1];
}

export function childrenOf(value: Value): Value[] {
  if (is(value, 'array')) return value.items;
  if (is(value, 'object', 'instance', 'headers')) return value.fields.map(([, child]) => child);
  if (is(value, 'new')) return value.args;
  if (is(value, 'mock')) return value.calls;
  return is(value, 'function') ? [value.returns] : [];
}

export function leavesOf(value: Value): Value[] {
  const children = childrenOf(value);
  return children.length > 0 ? children.flatMap(leavesOf) : [value];
}

export function fieldsIn(value: Value): Fields {
  return [...(is(value, 'object') ? value.fields : []), ...childrenOf(value).flatMap(fieldsIn)];
}

/** Whether source code can stand for it. */
export function isLiteral(value: Value): boolean {
  return !is(value, 'instance', 'headers', 'mock', 'opaque') && childrenOf(value).every(isLiteral);
}

/** How hard it is to read. Roughly a count of tokens, and more for what looks odd. */
export function sizeOf(value: Value): number {
  if (typeof value === 'string') {
    const odd = value.match(/[^ -~]|[\\"'`]/g)?.length ?? 0;
    const crowded = value.replace('://', '/').match(/\W(?=\W)/g)?.length ?? 0;
    return 1 + value.length / 8 + 2 * odd + crowded / 2;
  }
  if (typeof value === 'number') {
    const digits = String(Math.abs(value)).replace(/^[0.]+|0+$|\./g, '').length;
    return 1 + digits / 2 + (value < 0 ? 1.5 : 0) + (value === 0 ? 1 : 0) + (Number.isInteger(value) ? 0 : 2);
  }
  if (value === null || is(value, 'constant')) return 2;
  return childrenOf(value).reduce<number>((sum, child) => sum + sizeOf(child), 1);
}

/** Makes the value with the built-ins of the test's own realm, so that `instanceof` holds there. */
export function build(value: Value, realm: typeof globalThis, named: (name: string) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const child = (own: Value): unknown => build(own, realm, named);
  switch (value.kind) {
    case 'constant':
      if (value.code === 'undefined') return undefined;
      return value.code.endsWith('n') ? BigInt(value.code.slice(0, -1)) : Number(value.code);
    case 'array':
      return realm.Array.from(value.items, child);
    case 'object':
      return realm.Object.fromEntries(value.fields.map(([name, own]) => [name, child(own)]));
    case 'regexp':
      return new realm.RegExp(value.source, value.flags);
    case 'new':
      return Reflect.construct(Reflect.get(realm, value.name), value.args.map(child));
    case 'function':
      return value.isAsync ? async () => child(value.returns) : () => child(value.returns);
    default:
      return value.kind === 'name' ? named(value.name) : undefined;
  }
}
