// Compares what a candidate does with and without a mutant, and picks the assertion that shows it best.
import type { Access, Check, Compound, Fields, Outcome, Result, Template, Value } from './protocol';
import {
  childrenOf,
  fieldOf,
  is,
  isLiteral,
  isSame,
  isUndefined,
  keyOf,
  leavesOf,
  OPAQUE,
  sizeOf,
  UNDEFINED,
} from './values';

/** A larger value is asserted on by the one part that differs. */
const MAX_WHOLE = 22;
/** It says nothing to a reader, so it is not part of a larger assertion. */
const HASH = /^[\da-f]{32,}$/;

export const RANKS = { result: 0, mock: 1, state: 2, completion: 3 };

interface Difference {
  path: Access[];
  expected: Value;
  mutated: Value;
}

export function bestCheck(template: Template, original: Outcome, mutated: Outcome): Check | undefined {
  // In a test, an error that only the mutant throws keeps all later assertions from passing.
  const [thrownAt, thrown] =
    Object.entries(mutated).find(([subject, { isThrown }]) => isThrown && !original[subject]?.isThrown) ?? [];
  const isLater = (subject: string): boolean =>
    !subject.startsWith('#') || Number(subject.slice(1)) >= Number(thrownAt?.slice(1));
  const checks = Object.entries(original).flatMap(([subject, expected]): Check | [] => {
    const other = thrown && isLater(subject) && !expected.isThrown ? thrown : mutated[subject];
    const check = other && checkOf(expected, other);
    if (!check) return [];
    const isCompletion = is(check.expected.value, 'opaque');
    const isMock = is(expected.value, 'mock');
    const isLocal = template.steps.some(({ declares }) => declares.includes(subject));
    const kind = isMock ? 'mock' : subject.startsWith('#') || isLocal ? 'result' : 'state';
    if (isCompletion && kind !== 'result') return [];
    return { ...check, subject, rank: RANKS[isCompletion ? 'completion' : kind] };
  });
  return checks.toSorted((a, b) => a.rank - b.rank)[0];
}

function checkOf(expected: Result, mutated: Result): Omit<Check, 'subject' | 'rank'> | undefined {
  if (expected.isThrown) {
    const [own, other] = [expected, mutated].map(({ value }) => errorOf(value));
    const isKnown = own?.message !== undefined;
    const differs = !mutated.isThrown || (isKnown && own.message !== other?.message);
    return differs || (own && own.name !== other?.name) ? { path: [], expected, mutated } : undefined;
  }
  const found = mutated.isThrown ? anyPartOf(expected.value) : differenceOf(expected.value, mutated.value);
  if (found && !leavesOf(found.expected).some(isAccident))
    return {
      path: found.path,
      expected: { ...expected, value: found.expected },
      mutated: mutated.isThrown ? mutated : { value: found.mutated },
    };
  return !found && mutated.isThrown
    ? { path: [], expected: { ...expected, value: OPAQUE }, mutated }
    : undefined;
}

export function errorOf(value: Value): { name: string; message?: string } | undefined {
  if (!is(value, 'instance')) return undefined;
  const message = fieldOf(value.fields, 'message');
  return { name: value.name, message: typeof message === 'string' ? message : undefined };
}

/** What code gives for input that it was never meant to get. A test should not pin that down. */
function isAccident(value: Value): boolean {
  if (is(value, 'constant')) return value.code === '-0' || value.code === 'NaN';
  return typeof value === 'string' && /undefined|NaN|\[object \w+\]|\uFFFD/.test(value);
}

/** Where the mutant throws, any assertion fails. */
function anyPartOf(value: Value): Difference | undefined {
  if (isUndefined(value) || is(value, 'mock')) return undefined;
  if (isWhole(value)) return { path: [], expected: value, mutated: OPAQUE };
  const [first] = partsOf(value).flatMap(([access, part]) => within(access, anyPartOf(part)));
  return first;
}

function isWhole(value: Value): boolean {
  if (!is(value, 'array', 'object', 'new')) return isLiteral(value);
  return (
    isLiteral(value) &&
    sizeOf(value) <= MAX_WHOLE &&
    !holdsBare(value) &&
    leavesOf(value).every((leaf) => typeof leaf !== 'string' || !HASH.test(leaf))
  );
}

/** A strict comparison tells such a part from a literal. */
function holdsBare(value: Value): boolean {
  return childrenOf(value).some((child) => (is(child, 'object') && child.isBare) || holdsBare(child));
}

function differenceOf(expected: Value, mutated: Value): Difference | undefined {
  if (is(expected, 'opaque') || isSame(expected, mutated)) return undefined;
  if (is(expected, 'mock')) return is(mutated, 'mock') ? callsDifference(expected, mutated.calls) : undefined;
  const isContainer = is(expected, 'array', 'object', 'instance', 'headers');
  if (!isContainer) {
    const mayBeEqual = is(mutated, 'opaque') && typeof expected === 'object' && !isUndefined(expected);
    return isLiteral(expected) && !mayBeEqual ? { path: [], expected, mutated } : undefined;
  }
  if (!is(mutated, 'array', 'object', 'instance', 'headers')) {
    const part = is(mutated, 'opaque', 'name') ? undefined : anyPartOf(expected);
    return part && { ...part, mutated: part.path.length > 0 ? UNDEFINED : mutated };
  }
  const [own, others] = [partsOf(expected), partsOf(mutated)];
  const absent = is(expected, 'headers') ? null : UNDEFINED;
  const partAt = (parts: typeof own, access: Access): Value => {
    const part = parts.find(([other]) => isSame(other, access));
    return part ? part[1] : absent;
  };
  const [first] = [...own, ...others].flatMap(([access]) =>
    within(access, differenceOf(partAt(own, access), partAt(others, access))),
  );
  if (first && isWhole(expected)) return { path: [], expected, mutated };
  // Nobody would assert that a field with a name of the mutant's making is absent.
  return first?.path.some((access) => /mutant/.test(keyOf(access))) ? undefined : first;
}

function callsDifference(
  { library, calls }: Compound & { kind: 'mock' },
  others: Value[],
): Difference | undefined {
  const missing = calls.findIndex((call) => isLiteral(call) && !others.some((other) => isSame(call, other)));
  const call = calls[missing];
  if (call !== undefined && isWhole(call))
    return {
      path: [{ kind: 'call', library, index: missing, isUnique: true }],
      expected: call,
      mutated: others[missing] ?? UNDEFINED,
    };
  if (calls.length !== others.length)
    return { path: [{ kind: 'call-count', library }], expected: calls.length, mutated: others.length };
  const [first] = calls.flatMap((own, index) =>
    within({ kind: 'call', library, index, isUnique: false }, differenceOf(own, others[index] ?? OPAQUE)),
  );
  return first;
}

function partsOf(value: Value): [Access, Value][] {
  if (is(value, 'array')) return [['length', value.items.length], ...value.items.entries()];
  if (is(value, 'headers')) return value.fields.map(([name, text]) => [{ kind: 'header', name }, text]);
  if (!is(value, 'object', 'instance')) return [];
  const isList = is(value, 'instance') && value.name === 'Array';
  return value.fields.map(([name, part]) => [isList && name !== 'length' ? Number(name) : name, part]);
}

function within(access: Access, difference: Difference | undefined): Difference | [] {
  return difference ? { ...difference, path: [access, ...difference.path] } : [];
}

/** What two runs of the same code agree on. The rest is opaque. */
export function sharedOutcome(a: Outcome, b: Outcome): Outcome {
  const entries = Object.entries(a).flatMap(([subject, result]): [string, Result][] => {
    const other = b[subject];
    if (!other || other.isThrown !== result.isThrown) return [];
    return [[subject, { ...result, value: sharedValue(result.value, other.value) }]];
  });
  return Object.fromEntries(entries);
}

function sharedValue(a: Value, b: Value | undefined): Value {
  if (isSame(a, b)) return a;
  const shared = (own: Value[], others: Value[]): Value[] =>
    own.map((item, at) => sharedValue(item, others[at]));
  if (is(a, 'array') && is(b, 'array') && a.items.length === b.items.length)
    return { ...a, items: shared(a.items, b.items) };
  if (is(a, 'mock') && is(b, 'mock') && a.calls.length === b.calls.length)
    return { ...a, calls: shared(a.calls, b.calls) };
  if (!is(a, 'object', 'instance', 'headers') || !is(b, a.kind)) return OPAQUE;
  const names = [...new Set([...a.fields, ...b.fields].map(([name]) => name))];
  const fields = names.map((name): Fields[0] => {
    const own = fieldOf(a.fields, name);
    return [name, own === undefined ? OPAQUE : sharedValue(own, fieldOf(b.fields, name))];
  });
  return { ...a, fields };
}
