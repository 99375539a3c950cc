import type { Checker, Type } from '../compilers/checker';
import { alternativesOf, isAny, typeOf, upperBoundOf } from './symbols';

/** Deep enough for `() => Promise<Record<string, any[]>>`, and an end for types that hold themselves. */
const MOST_STEPS = 4;

/** The standard library's containers that have no `forEach`, and which of their type arguments is the element. */
const ELEMENT_ARGUMENT = new Map([
  ...['Iterable', 'Iterator', 'IterableIterator', 'Generator'].map((name) => [name, 0] as const),
  ...['AsyncIterable', 'AsyncIterator', 'AsyncIterableIterator', 'AsyncGenerator'].map(
    (name) => [name, 0] as const,
  ),
  ...['ArrayIterator', 'SetIterator', 'MapIterator'].map((name) => [name, 0] as const),
  ['WeakMap', 1],
]);

const LIBRARY_FILE = /\/lib\.[\w.]+\.d\.ts$/;

type Step = 'element' | 'return' | 'awaited' | 'overload';

/** Why using a value of this type gives `any`, as in "returns a promise of any". Nothing if it does not. */
export function whyUnsafe(checker: Checker, type: Type): string | undefined {
  const steps = wayToAny(checker, type, MOST_STEPS);
  if (!steps) return undefined;
  const [first] = steps;
  if (first === 'return') return `returns ${describe(steps.slice(1))}`;
  if (first === 'overload') return `an overload returns ${describe(steps.slice(1))}`;
  return `is ${describe(steps)}`;
}

const NOUNS: Record<Step, string> = {
  element: 'a collection of',
  awaited: 'a promise of',
  return: 'a function that returns',
  overload: 'a function that can return',
};

function describe(steps: readonly Step[]): string {
  return [...steps.map((step) => NOUNS[step]), 'any'].join(' ');
}

function wayToAny(checker: Checker, type: Type, stepsLeft: number): Step[] | undefined {
  if (isAny(checker, type)) return [];
  if (stepsLeft === 0) return undefined;
  const { Object, Intersection } = checker.enums.Type;
  for (const alternative of alternativesOf(checker, upperBoundOf(checker, type))) {
    if (!(alternative.flags & (Object | Intersection))) continue;
    const inner = typesInside(checker, alternative);
    const ways = inner.map(([, inside]) => wayToAny(checker, inside, stepsLeft - 1));
    const found = ways.findIndex(Boolean);
    const [step] = inner[found] ?? [];
    if (step) return [step === 'return' && !ways.every(Boolean) ? 'overload' : step, ...(ways[found] ?? [])];
  }
  return undefined;
}

function typesInside(checker: Checker, type: Type): [Step, Type][] {
  if (checker.isArrayOrTuple(type))
    return checker.typeArgumentsOf(type).map((element) => ['element', element]);
  const signatures = type.getCallSignatures();
  if (signatures.length > 0) return signatures.map((signature) => ['return', signature.getReturnType()]);
  const awaited = checker.api.getPropertyOfType(type, 'then') && checker.api.getAwaitedType(type);
  if (awaited && awaited !== type) return [['awaited', awaited]];
  return elementsOf(checker, type).map((element) => ['element', element]);
}

function elementsOf(checker: Checker, type: Type): readonly Type[] {
  const symbol = type.getSymbol();
  const index = ELEMENT_ARGUMENT.get(symbol?.name ?? '');
  if (
    symbol &&
    index !== undefined &&
    checker.declarationsOf(symbol).some(({ path }) => LIBRARY_FILE.test(path))
  )
    return checker.typeArgumentsOf(type).slice(index, index + 1);
  // This also finds the elements of what extends or maps a `Map` or a `Set`.
  const forEach = checker.api.getPropertyOfType(type, 'forEach');
  const callback = forEach && firstParameterOf(checker, typeOf(checker, forEach));
  const element = callback && firstParameterOf(checker, callback);
  return element ? [element] : checker.indexedTypesOf(type);
}

function firstParameterOf(checker: Checker, callable: Type): Type | undefined {
  const [signature] = callable.getCallSignatures();
  const [parameter] = signature ? signature.getParameters() : [];
  return parameter && typeOf(checker, parameter);
}
