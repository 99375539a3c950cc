import { isObject } from '../intercept';
import {
  isDate,
  isMap,
  isModuleNamespaceObject,
  isNativeError,
  isProxy,
  isRegExp,
  isSet,
  isTypedArray,
} from '../platform';

// Taken at load, as tests replace them.
const { apply, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
const { is, keys } = Object;
const { isArray } = Array;
const { stringify } = JSON;
const { imul } = Math;
const asText = String;

/** A method or getter of the language itself, as a function of its receiver. */
// oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- the caller knows what the name returns
function builtIn<Result>(owner: object | null, name: string): (receiver: object) => Result {
  // oxlint-disable-next-line typescript/unbound-method -- applied to the receiver
  const { value, get } = getOwnPropertyDescriptor(owner ?? {}, name) ?? {};
  return (receiver) => apply(value ?? get, receiver, []);
}

const timeOf = builtIn<number>(Date.prototype, 'getTime');
const isoOf = builtIn<string>(Date.prototype, 'toISOString');
const sourceOf = builtIn<string>(RegExp.prototype, 'source');
const hrefOf = builtIn<string>(URL.prototype, 'href');
const lengthOf = builtIn<number>(getPrototypeOf(Uint8Array.prototype), 'length');
const entriesOf = builtIn<Iterable<[unknown, unknown]>>(Map.prototype, 'entries');
const membersOf = builtIn<Iterable<unknown>>(Set.prototype, 'values');
const queryOf = builtIn<string>(URLSearchParams.prototype, 'toString');
const URL_PROTOTYPE: object = URL.prototype;
const QUERY_PROTOTYPE: object = URLSearchParams.prototype;
/** The getter `flags` would read these through the object, whose class may replace them. */
const FLAGS = Object.entries({
  g: 'global',
  i: 'ignoreCase',
  m: 'multiline',
  s: 'dotAll',
  u: 'unicode',
  y: 'sticky',
}).map(([flag, name]) => ({ flag, isOn: builtIn<boolean>(RegExp.prototype, name) }));

const MAX_DEPTH = 12;
const MAX_HASHED = 65_536;

interface Limits {
  /** How many values are printed in all, the nested ones included. */
  values: number;
  /** Past this, the rest of a string shows only as a hash. */
  characters: number;
}

/** Prints a value so that its type shows. It calls no getter, `toString` or proxy trap. */
export function printValue(value: unknown, limits: Limits): string {
  if (!isObject(value)) return printPrimitive(value, limits);
  try {
    return new Printer(limits).print(value);
  } catch {
    // An object that only looks like a built-in, or a stack that was nearly full.
    return '[Object]';
  }
}

export function hashText(text: string): number {
  let hash = text.length;
  for (let index = 0; index < text.length && index < MAX_HASHED; index++)
    hash = imul(hash ^ text.charCodeAt(index), 16_777_619);
  return hash | 0;
}

/** A date's time, read without its `valueOf`. */
export function timeOfDate(value: unknown): number | undefined {
  return isObject(value) && isDate(value) ? timeOf(value) : undefined;
}

function printPrimitive(value: unknown, { characters }: Limits): string {
  if (typeof value === 'string') {
    if (value.length <= characters) return stringify(value);
    return `${stringify(value.slice(0, characters))}…#${(hashText(value) >>> 0).toString(16)}`;
  }
  if (typeof value === 'bigint') return `${value}n`;
  return is(value, -0) ? '-0' : asText(value);
}

class Printer {
  private left: number;
  private readonly ancestors: object[] = [];

  constructor(private readonly limits: Limits) {
    this.left = limits.values;
  }

  print(value: unknown): string {
    this.left--;
    if (!isObject(value)) return printPrimitive(value, this.limits);
    if (isProxy(value)) return '[Proxy]';
    if (typeof value === 'function') return `[Function ${nameOf(value) || 'anonymous'}]`;
    if (this.ancestors.includes(value)) return '[Circular]';
    if (this.ancestors.length >= MAX_DEPTH) return '…';
    this.ancestors.push(value);
    const text = this.printObject(value);
    this.ancestors.pop();
    return text;
  }

  private printObject(value: object): string {
    if (isArray(value)) return `[${this.elements(value, value.length)}]`;
    const prototype = getPrototypeOf(value);
    const kind = prototype && !isProxy(prototype) ? nameOf(ownValue(prototype, 'constructor')) : '';
    if (isTimer(value, kind)) return '[Timer]';
    if (kind === 'Object') return this.fields(value);
    if (isDate(value)) return `Date(${is(timeOf(value), NaN) ? 'NaN' : isoOf(value)})`;
    if (isRegExp(value))
      return `/${sourceOf(value)}/${FLAGS.map(({ flag, isOn }) => (isOn(value) ? flag : '')).join('')}`;
    if (isTypedArray(value)) return `${kind} [${this.elements(value, lengthOf(value))}]`;
    if (isSet(value)) return `${kind} {${this.list(membersOf(value), (member) => this.print(member))}}`;
    if (isMap(value))
      return `${kind} {${this.list(entriesOf(value), ([key, item]) => `${this.print(key)} => ${this.print(item)}`)}}`;
    if (prototype === URL_PROTOTYPE) return `URL(${hrefOf(value)})`;
    if (prototype === QUERY_PROTOTYPE) return `URLSearchParams(${this.print(queryOf(value))})`;
    if (isModuleNamespaceObject(value)) return '[Module]';
    const fields = this.fields(value);
    if (!isNativeError(value)) return kind ? `${kind} ${fields}` : fields;
    return `${kind}(${this.member(value, 'message')})${fields === '{}' ? '' : ` ${fields}`}`;
  }

  private elements(array: object, length: number): string {
    let text = '';
    for (let index = 0; index < length; index++) {
      if (index > 0) text += ', ';
      if (this.left <= 0) return `${text}… ${length - index} more`;
      text += this.member(array, index);
    }
    return text;
  }

  /** React and Vue keep their own state on objects, React under a random name. Reading an error's `stack` runs code. */
  private fields(object: object): string {
    const names = keys(object).filter(
      (key) => !/^__(?:react|v_|vue|vnode)/.test(key) && !(key === 'stack' && isNativeError(object)),
    );
    const text = this.list(names, (key) => {
      return `${/^[A-Za-z_$][\w$]*$/.test(key) ? key : this.print(key)}: ${this.member(object, key)}`;
    });
    return text ? `{ ${text} }` : '{}';
  }

  private list<Item>(items: Iterable<Item>, print: (item: Item) => string): string {
    let text = '';
    for (const item of items) {
      if (text) text += ', ';
      if (this.left <= 0) return `${text}…`;
      text += print(item);
    }
    return text;
  }

  private member(object: object, key: PropertyKey): string {
    const descriptor = getOwnPropertyDescriptor(object, key);
    if (!descriptor || 'value' in descriptor) return this.print(descriptor?.value);
    this.left--;
    return '[Getter]';
  }
}

/** Node's own, or a fake one. Its fields hold the time, a counter, or the other timers of the process. */
function isTimer(value: object, kind: string): boolean {
  if (kind === 'Timeout') return ownValue(value, '_idleStart') !== undefined;
  if (kind === 'Immediate') return ownValue(value, '_onImmediate') !== undefined;
  return typeof ownValue(value, 'hasRef') === 'function' && typeof ownValue(value, 'refresh') === 'function';
}

/** Returns nothing for a getter or a proxy, as reading those would run the project's code. */
export function ownValue(owner: unknown, key: PropertyKey): unknown {
  return isObject(owner) && !isProxy(owner) ? getOwnPropertyDescriptor(owner, key)?.value : undefined;
}

export function nameOf(callable: unknown): string {
  const name = ownValue(callable, 'name');
  return typeof name === 'string' ? name : '';
}
