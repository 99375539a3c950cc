// Finds an `any` that a promise or a collection carries past the type that is expected of it.
import { getOrAdd } from '../../get-or-add';
import type { Checker, Type } from '../compilers/checker';
import { alternativesOf, isAny } from './symbols';

/** Deep enough for `Promise<Map<string, any[]>>`. */
const MOST_DEPTH = 3;

/** Those of one family have the same type arguments. In other generic types, `any` is often just a default. */
const FAMILIES = new Map([
  ['Promise', 'promise'],
  ['PromiseLike', 'promise'],
  ['Map', 'map'],
  ['ReadonlyMap', 'map'],
  ...['Array', 'ReadonlyArray', 'Set', 'ReadonlySet'].map((name) => [name, 'list'] as const),
]);

interface Container {
  type: Type;
  family: string;
  contents: readonly Type[];
}

export class AnyInside {
  /** Each look at a type costs the native compiler a round trip. */
  private readonly containers = new Map<Type, Container[]>();

  constructor(private readonly checker: Checker) {}

  isIn(type: Type, depth = MOST_DEPTH): boolean {
    return this.containersIn(type).some(({ contents }) =>
      contents.some((inner) => isAny(this.checker, inner) || (depth > 1 && this.isIn(inner, depth - 1))),
    );
  }

  /** The alternative of `expected` that assumes something where `actual` has `any`, unless another assumes nothing. */
  trustedAs(actual: Type, expected: Type, depth = MOST_DEPTH): Type | undefined {
    const { Any, Unknown, Void } = this.checker.enums.Type;
    const isTrusted = (inner: Type, wanted: Type | undefined): boolean => {
      if (!wanted || wanted.flags & (Any | Unknown | Void)) return false;
      return (
        isAny(this.checker, inner) || (depth > 1 && this.trustedAs(inner, wanted, depth - 1) !== undefined)
      );
    };
    for (const { family, contents } of this.containersIn(actual)) {
      const fitting = this.containersIn(expected).filter((other) => other.family === family);
      const trusts = (other: Container): boolean =>
        contents.some((inner, at) => isTrusted(inner, other.contents[at]));
      if (fitting.length > 0 && fitting.every(trusts)) return fitting.at(-1)?.type;
    }
    return undefined;
  }

  private containersIn(whole: Type): Container[] {
    const { checker } = this;
    return getOrAdd(this.containers, whole, () =>
      alternativesOf(checker, whole).flatMap((type) => {
        const family = type.flags & checker.enums.Type.Object && FAMILIES.get(type.getSymbol()?.name ?? '');
        if (!family) return [];
        return { type, family, contents: checker.typeArgumentsOf(type).slice(0, family === 'map' ? 2 : 1) };
      }),
    );
  }
}
