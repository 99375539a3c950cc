// Writes a check as an assertion, in the library that the file uses.
import { errorOf } from '../../probe/core/search/differences';
import type { Access, Check, MockLibrary, Result, Value } from '../../probe/core/search/protocol';
import { fieldsIn, is, isUndefined } from '../../probe/core/search/values';
import type { Style } from '../read/style';
import { isIdentifier, printString, printValue, printWrapped, type Quoting } from './print';

export interface AssertionOptions {
  style: Style;
  /** How many columns the statement has. */
  room: number;
  /** The types say that a part may be absent. */
  isOptional: boolean;
  /** The names in scope. */
  names: string[];
}

const GLOBAL_ERRORS = /^(?:Range|Type|Syntax|URI|Aggregate)Error$/;

/** `subject` is the code that gives the check's subject. For a promise, it starts with `await`. */
export function assertionFor(subject: string, check: Check, options: AssertionOptions): string {
  const { expected, path } = check;
  if (expected.isThrown) return throwing(subject, expected, check.mutated, options);
  if (is(expected.value, 'opaque')) return completing(subject, options);
  const { style } = options;
  const last = path.at(-1);
  const { library, receiver } = style.assertions;
  if (library === 'jest' && typeof last === 'object' && last.kind !== 'header' && last.library === 'jest') {
    const head = `${receiver}(${subject})`;
    if (last.kind === 'call-count')
      return expected.value === 0
        ? `${head}.not.toHaveBeenCalled()`
        : `${head}.toHaveBeenCalledTimes(${printValue(expected.value, style)})`;
    const args = is(expected.value, 'array') ? expected.value.items.map((own) => printValue(own, style)) : [];
    return last.isUnique
      ? `${head}.toHaveBeenCalledWith(${args.join(', ')})`
      : `${head}.toHaveBeenNthCalledWith(${[last.index + 1, ...args].join(', ')})`;
  }
  return equality(accessed(subject, path, style, options.isOptional), check, options);
}

/** Of the mock whose calls it is about, if it is. */
export function mockLibraryOf({ path }: Check): MockLibrary | undefined {
  return path.flatMap((access) =>
    typeof access === 'object' && 'library' in access ? access.library : [],
  )[0];
}

/** The code that makes a mock forget the calls of earlier tests. TypeScript knows a mock only through `typedBy`. */
export function clearing(check: Check, typedBy: string | undefined): string | undefined {
  const { subject } = check;
  const library = mockLibraryOf(check);
  const mock = typedBy ? `${typedBy}.mocked(${subject})` : subject;
  return (
    library &&
    { jest: `${mock}.mockClear()`, sinon: `${subject}.resetHistory()`, node: `${subject}.mock.resetCalls()` }[
      library
    ]
  );
}

export function accessed(subject: string, path: Access[], style: Quoting, isOptional = false): string {
  const dot = isOptional ? '?.' : '.';
  const index = (key: string | number): string => `${isOptional ? '?.' : ''}[${key}]`;
  const parts = path.map((access) => {
    if (typeof access === 'number') return index(access);
    if (typeof access === 'string')
      return isIdentifier(access) ? dot + access : index(printString(access, style));
    if (access.kind === 'header') return `${dot}get(${printString(access.name, style)})`;
    if (access.kind === 'call-count')
      return { jest: '.mock.calls.length', sinon: '.callCount', node: '.mock.callCount()' }[access.library];
    const call = index(access.index);
    return { jest: `.mock.calls${call}`, sinon: `.args${call}`, node: `.mock.calls${call}${dot}arguments` }[
      access.library
    ];
  });
  return path.length > 0 ? asOperand(subject) + parts.join('') : subject;
}

function asOperand(code: string): string {
  return /^(?:await|typeof)\b|^[^\w$[]/.test(code) ||
    !/[\w$)\]]$/.test(code) ||
    /^[\w$.]+ /.test(code.replace(/^new /, ''))
    ? `(${code})`
    : code;
}

function equality(
  code: string,
  { expected: { value }, mutated }: Check,
  { style, room }: AssertionOptions,
): string {
  const { library, receiver, equal, deepEqual } = style.assertions;
  const isPrimitive = typeof value !== 'object' || value === null || is(value, 'constant', 'name');
  const isBare = is(value, 'object') && value.isBare;
  // `toEqual` takes a field that is undefined for one that is absent.
  const forJest = isBare
    ? 'toEqual'
    : fieldsIn(value).some(([, own]) => isUndefined(own))
      ? 'toStrictEqual'
      : deepEqual;
  const matcher = isPrimitive ? equal : library === 'jest' ? forJest : deepEqual;
  // A strict comparison looks at the prototype too.
  const actual = isBare && /^(?:node|ava|jasmine)$/.test(library) ? `{ ...${code} }` : code;
  const call = (head: string): string =>
    `${head}${printWrapped(value, style, room - (head.split('\n').at(-1)?.length ?? 0) - 2)})`;
  const nothing = value === null ? 'null' : isUndefined(value) ? 'undefined' : undefined;
  switch (library) {
    case 'jest':
    case 'jasmine':
      if (nothing) return `${receiver}(${actual}).${nothing === 'null' ? 'toBeNull' : 'toBeUndefined'}()`;
      return call(`${receiver}(${actual}).${matcher}(`);
    case 'chai-expect':
      return call(`${receiver}(${actual}).${matcher}(`);
    case 'chai-should':
      return nothing
        ? `(${actual} === ${nothing}).should.${equal}(true)`
        : call(`${asOperand(actual)}.should.${matcher}(`);
    case 'ava':
      return call(`${method(style, matcher)}(${actual}, `);
    default:
      return call(
        `${method(style, isPrimitive && isLooselyEqual(value, mutated.value) ? 'strictEqual' : matcher)}(${actual}, `,
      );
  }
}

function isLooselyEqual(...values: Value[]): boolean {
  const [a, b] = values.map((value) => (isUndefined(value) ? null : value));
  // oxlint-disable-next-line eqeqeq -- as `assert.equal` compares
  return a == b;
}

function method({ assertions: { receiver } }: Style, name: string): string {
  return receiver ? `${receiver}.${name}` : name;
}

/** By its class where that tells the two apart, as a message is more likely to be reworded. */
function throwing(
  subject: string,
  expected: Result,
  mutated: Result,
  { style, names }: AssertionOptions,
): string {
  const { library, receiver } = style.assertions;
  const { name = '', message } = errorOf(expected.value) ?? {};
  const other = mutated.isThrown ? errorOf(mutated.value) : undefined;
  const byClass = (GLOBAL_ERRORS.test(name) || names.includes(name)) && other?.name !== name;
  const text = message ? printString(message, style) : '';
  const byMessage = text && (library === 'node' || library === 'ava') ? `{ message: ${text} }` : text;
  const wanted = byClass ? (library === 'ava' ? `{ instanceOf: ${name} }` : name) : byMessage;
  const promise = /^await (.*)/s.exec(subject)?.[1];
  const args = (first: string): string => (wanted ? `${first}, ${wanted}` : first);
  if (promise === undefined) {
    const thunk = thunkOf(subject);
    if (library === 'jest') return `${receiver}(${thunk}).toThrow(${wanted})`;
    if (library === 'jasmine') return `${receiver}(${thunk}).toThrow${wanted && 'Error'}(${wanted})`;
    if (library === 'chai-expect') return `${receiver}(${thunk}).to.throw(${wanted})`;
    return library === 'chai-should'
      ? `(${thunk}).should.throw(${wanted})`
      : `${method(style, 'throws')}(${args(thunk)})`;
  }
  if (library === 'jest') return `await ${receiver}(${promise}).rejects.toThrow(${wanted})`;
  if (library === 'jasmine')
    return `await expectAsync(${promise}).toBeRejected${wanted && 'WithError'}(${wanted})`;
  if (library === 'node' || library === 'ava')
    return `await ${method(style, library === 'ava' ? 'throwsAsync' : 'rejects')}(${args(promise)})`;
  // Chai has nothing for promises without a plugin.
  const check = { subject: '', path: [], rank: 0, expected: { value: message ?? '' }, mutated };
  const outcome = `await ${asOperand(promise)}.then(() => ${printString('resolved', style)}, (error) => error.message)`;
  return equality(outcome, check, { style, names, room: Infinity, isOptional: false });
}

function completing(subject: string, { style }: AssertionOptions): string {
  const { library, receiver } = style.assertions;
  const promise = /^await (.*)/s.exec(subject)?.[1];
  if (promise !== undefined) {
    if (library === 'jest') return `await ${receiver}(${promise}).resolves.not.toThrow()`;
    if (library === 'jasmine') return `await expectAsync(${promise}).toBeResolved()`;
    if (library === 'ava') return `await ${method(style, 'notThrowsAsync')}(${promise})`;
    return library === 'node' ? `await ${method(style, 'doesNotReject')}(${promise})` : subject;
  }
  const thunk = thunkOf(subject);
  if (library === 'jest' || library === 'jasmine') return `${receiver}(${thunk}).not.toThrow()`;
  if (library === 'ava') return `${method(style, 'notThrows')}(${thunk})`;
  if (library === 'chai-expect') return `${receiver}(${thunk}).not.to.throw()`;
  return library === 'chai-should'
    ? `(${thunk}).should.not.throw()`
    : `${method(style, 'doesNotThrow')}(${thunk})`;
}

function thunkOf(code: string): string {
  return `() => ${code.startsWith('{') ? `(${code})` : code}`;
}
