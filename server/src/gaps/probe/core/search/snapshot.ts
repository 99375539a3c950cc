// Takes down what a test could assert of a value.
import { attempt } from '../attempt';
import { nameOf, ownValue, timeOfDate } from '../capture/print-value';
import { isObject } from '../intercept';
import { isMap, isNativeError, isProxy, isRegExp, isSet, isTypedArray } from '../platform';
import type { Fields, MockLibrary, Value, Visibility } from './protocol';
import { is, OPAQUE } from './values';

const MAX_VALUES = 300;
const MAX_MEMBERS = 24;
const MAX_DEPTH = 6;
const MAX_TEXT = 240;
/** The engine rewords these from one version to the next. */
const ENGINE_TEXT =
  /not valid JSON|(?:in|after) JSON at|end of JSON input|Invalid regular expression|Cannot read propert/;
const WEB_FIELDS = new Map([
  ['Response', ['status', 'statusText', 'headers']],
  ['Request', ['method', 'url', 'headers']],
  ['URL', ['href']],
]);

export interface SnapshotOptions extends Visibility {
  /** A text that holds one of these, such as a path of this machine, is opaque. */
  volatile: string[];
  nameOf(value: object): string | undefined;
  /** How many calls each mock had before the trial. */
  earlierCalls: Map<object, number>;
}

export function snapshot(value: unknown, options: SnapshotOptions): Value {
  return orOpaque(() => new Snapshot(options).of(value, 0));
}

function orOpaque(take: () => Value): Value {
  try {
    return take();
  } catch {
    return OPAQUE;
  }
}

/** The mocks that a value is or holds, by the path to each. */
export function mocksIn(value: unknown, hidden: string[], depth = 2): [path: string[], mock: object][] {
  if (!isObject(value)) return [];
  if (callsOf(value)) return [[[], value]];
  if (depth === 0 || isProxy(value) || Array.isArray(value) || isTypedArray(value)) return [];
  // The exports of a compiled module are getters.
  const isModule = ownValue(value, Symbol.toStringTag) === 'Module' || ownValue(value, '__esModule') === true;
  return Object.keys(value)
    .filter((name) => isPublic(name, hidden))
    .slice(0, 2 * MAX_MEMBERS)
    .flatMap((name) =>
      mocksIn(isModule ? attempt(() => value[name]) : ownValue(value, name), hidden, depth - 1).map(
        ([path, mock]): [string[], object] => [[name, ...path], mock],
      ),
    );
}

export function callsOf(value: object): { library: MockLibrary; calls: unknown[] } | undefined {
  if (typeof value !== 'function') return undefined;
  const { _isMockFunction, isSinonProxy, mock, args }: Record<string, unknown> = Object(value);
  if (isSinonProxy && Array.isArray(args)) return { library: 'sinon', calls: args };
  if (!isObject(mock) || !Array.isArray(mock.calls)) return undefined;
  return _isMockFunction
    ? { library: 'jest', calls: mock.calls }
    : { library: 'node', calls: mock.calls.map((call) => call.arguments) };
}

function isPublic(name: string, hidden: string[]): boolean {
  return !name.startsWith('_') && !hidden.includes(name);
}

class Snapshot {
  private left = MAX_VALUES;

  constructor(private readonly options: SnapshotOptions) {}

  of(value: unknown, depth: number): Value {
    if (!isObject(value)) return this.primitive(value);
    if (--this.left < 0 || depth > MAX_DEPTH) return OPAQUE;
    const mock = depth === 0 ? callsOf(value) : undefined;
    if (mock) {
      const calls = mock.calls.slice(this.options.earlierCalls.get(value) ?? 0).slice(0, 2 * MAX_MEMBERS);
      return { kind: 'mock', library: mock.library, calls: calls.map((call) => this.of(call, 1)) };
    }
    if (typeof value === 'function' || isProxy(value)) return this.named(value) ?? OPAQUE;
    if (Array.isArray(value)) return this.array(value, depth);
    const prototype = Reflect.getPrototypeOf(value);
    const name = nameOf(ownValue(prototype, 'constructor'));
    if (name === 'Object' && prototype && !Reflect.getPrototypeOf(prototype)) return this.plain(value, depth);
    if (!prototype || (Reflect.ownKeys(prototype).length === 0 && !Reflect.getPrototypeOf(prototype))) {
      const bare = this.plain(value, depth);
      return is(bare, 'object') ? { ...bare, isBare: true } : bare;
    }
    return (
      this.builtIn(value, name, depth) ??
      (depth > 0 ? this.named(value) : undefined) ??
      this.instance(value, name, depth)
    );
  }

  private primitive(value: unknown): Value {
    if (typeof value === 'string')
      return value.length > MAX_TEXT ||
        ENGINE_TEXT.test(value) ||
        this.options.volatile.some((text) => value.includes(text))
        ? OPAQUE
        : value;
    if (typeof value === 'boolean' || value === null) return value;
    if (Object.is(value, -0)) return { kind: 'constant', code: '-0' };
    if (typeof value === 'number')
      return Number.isFinite(value) ? value : { kind: 'constant', code: String(value) };
    if (typeof value === 'bigint') return { kind: 'constant', code: `${value}n` };
    return value === undefined ? { kind: 'constant', code: 'undefined' } : OPAQUE;
  }

  private named(value: object): Value | undefined {
    const name = this.options.nameOf(value);
    return name === undefined ? undefined : { kind: 'name', name };
  }

  private array(value: unknown[], depth: number): Value {
    const items = Array.from({ length: Math.min(value.length, MAX_MEMBERS) }, (_, index) =>
      this.of(ownValue(value, index), depth + 1),
    );
    // A match has fields besides its items, and those count in a comparison.
    if (value.length <= MAX_MEMBERS && Object.keys(value).length === value.length)
      return { kind: 'array', items };
    const fields = items.map((item, index): Fields[0] => [String(index), item]);
    return { kind: 'instance', name: 'Array', fields: [['length', value.length], ...fields] };
  }

  private plain(value: object, depth: number): Value {
    const names = Object.keys(value);
    const isData = (name: string): boolean =>
      'value' in Object(Reflect.getOwnPropertyDescriptor(value, name));
    const data = names.filter(isData).slice(0, MAX_MEMBERS);
    const fields = data.map((name): Fields[0] => [name, this.of(ownValue(value, name), depth + 1)]);
    const isWhole = data.length === Reflect.ownKeys(value).length && !names.includes('__proto__');
    const own: Value = isWhole ? { kind: 'object', fields } : { kind: 'instance', name: 'Object', fields };
    const hasOpaque = !isWhole || fields.some(([, field]) => is(field, 'opaque', 'instance'));
    return (depth > 0 && hasOpaque ? this.named(value) : undefined) ?? own;
  }

  private builtIn(value: Record<PropertyKey, unknown>, name: string, depth: number): Value | undefined {
    const time = timeOfDate(value);
    if (time !== undefined)
      return Number.isNaN(time)
        ? OPAQUE
        : { kind: 'new', name: 'Date', args: [new Date(time).toISOString()] };
    if (isRegExp(value)) return { kind: 'regexp', source: String(value.source), flags: String(value.flags) };
    if ((name === 'Map' && isMap(value)) || (name === 'Set' && isSet(value)))
      return { kind: 'new', name, args: [this.of([...Object(value)], depth + 1)] };
    if (name === 'Headers') {
      const entries: [string, string][] = [...Object(value)];
      return { kind: 'headers', fields: entries.map(([key, text]) => [key, this.primitive(text)]) };
    }
    const fields = isNativeError(value) ? ['message', ...Object.keys(value)] : WEB_FIELDS.get(name);
    if (fields) return { kind: 'instance', name, fields: this.read(value, fields, depth) };
    // The fields of these are the platform's own business.
    const isPlatform = 'nodeType' in value || 'then' in value || 'emit' in value || isTypedArray(value);
    return isPlatform && !this.options.classes.includes(name) ? OPAQUE : undefined;
  }

  /** A getter may do anything, so only those of the code under test are called. */
  private instance(value: object, name: string, depth: number): Value {
    const described = this.options.classes.includes(name) ? Reflect.getPrototypeOf(value) : undefined;
    const getters = Object.entries(Object.getOwnPropertyDescriptors(described ?? {})).flatMap(([key, own]) =>
      'value' in own ? [] : key,
    );
    const data = Object.keys(value).filter((key) => ownValue(value, key) !== undefined);
    return { kind: 'instance', name, fields: this.read(value, [...getters, ...data], depth + 1) };
  }

  private read(value: object, names: string[], depth: number): Fields {
    return [...new Set(names)]
      .filter((name) => name !== 'stack' && isPublic(name, this.options.hidden))
      .slice(0, MAX_MEMBERS)
      .map((name) => [name, orOpaque(() => this.of(Reflect.get(value, name), depth + 1))]);
  }
}
