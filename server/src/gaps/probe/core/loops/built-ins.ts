// Looks at the project's objects and functions without running any code of the project.
import { isObject } from '../intercept';
import { isProxy } from '../platform';
import { ANYTHING, between, exactly, type AbstractValue } from './value-ranges';

const functionText = Reflect.get(Function.prototype, 'toString');

/** With primitive arguments, these change nothing and give the same result each time. */
const PURE = new Set(
  [
    'abs ceil floor max min pow round sign sqrt trunc',
    'Boolean Number String fromCharCode isFinite isInteger isNaN parseFloat parseInt',
    'at charAt charCodeAt codePointAt endsWith includes indexOf lastIndexOf startsWith',
    'slice substr substring toFixed toLowerCase toUpperCase trim trimEnd trimStart has',
  ].flatMap((names) => names.split(' ')),
);
const CHANGE_RECEIVER = new Set(['add', 'fill', 'pop', 'push', 'shift', 'splice', 'unshift']);
/** Listing the keys of a longer array or string would take too long. */
const MAX_LISTED_LENGTH = 100_000;

/** What a call can change. Of all but a few built-in functions, nothing is known. */
export function effectOf(callee: unknown): 'none' | 'receiver' | 'any' {
  const name = builtInName(callee);
  return PURE.has(name) ? 'none' : CHANGE_RECEIVER.has(name) ? 'receiver' : 'any';
}

export function isRounding(callee: unknown): boolean {
  return ['ceil', 'floor', 'round', 'trunc'].includes(builtInName(callee));
}

export function takesItem(callee: unknown): boolean {
  return ['pop', 'shift'].includes(builtInName(callee));
}

export function readsCharacter(callee: unknown): boolean {
  return ['charAt', 'charCodeAt', 'codePointAt'].includes(builtInName(callee));
}

export function isArray(value: unknown): value is unknown[] {
  return !isProxy(value) && Array.isArray(value);
}

/** For a function with no effect. A new object differs on each call, so it is not an exact result. */
export function resultOf(callee: unknown, receiver: unknown, values: unknown[]): AbstractValue {
  if (typeof callee !== 'function' || isProxy(receiver)) return ANYTHING;
  try {
    const result: unknown = Reflect.apply(callee, receiver, values);
    return isObject(result) ? ANYTHING : exactly(result);
  } catch {
    return ANYTHING;
  }
}

/** Nothing is known of what a getter or a proxy gives, but for the size of a collection. */
export function propertyOf(owner: unknown, key: string): AbstractValue {
  if (owner === undefined || owner === null) return ANYTHING;
  for (let at: object | null = Object(owner); at; at = Reflect.getPrototypeOf(at)) {
    if (isProxy(at)) return ANYTHING;
    const found = Reflect.getOwnPropertyDescriptor(at, key);
    if (!found) continue;
    if ('value' in found) return exactly(found.value);
    const getter: unknown = Reflect.get(found, 'get');
    return (key === 'size' || key === 'length') && isNative(getter) ? resultOf(getter, owner, []) : ANYTHING;
  }
  return exactly(undefined);
}

/** The range of the numbers that are keys of an array or a string, or of what it inherits from. */
export function indexesOf(owner: unknown): AbstractValue {
  if ((typeof owner !== 'string' && !isArray(owner)) || owner.length > MAX_LISTED_LENGTH) return ANYTHING;
  let [min, max] = [0, 0];
  for (let at: object | null = Object(owner); at; at = Reflect.getPrototypeOf(at)) {
    if (isProxy(at)) return ANYTHING;
    for (const index of Object.getOwnPropertyNames(at).map(Number))
      if (!Number.isNaN(index)) [min, max] = [Math.min(min, index), Math.max(max, index)];
  }
  return between(min, max);
}

/** Built-ins are recognised by name, as a runner may give each test file its own. Empty for any other value. */
function builtInName(value: unknown): string {
  const name = isNative(value) ? propertyOf(value, 'name') : ANYTHING;
  return name.kind === 'exact' && typeof name.value === 'string' ? name.value : '';
}

function isNative(value: unknown): boolean {
  return typeof value === 'function' && /^[^{]*\{ \[native code\] \}$/.test(functionText.call(value));
}
