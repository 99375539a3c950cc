import type { Checker, Node, Type, TypeSymbol } from '../compilers/checker';
import type { ScopeSymbol, SymbolKind } from '../model';

/** What stands for the type of an import that does not resolve, which the compiler prints as `any`. */
export const UNRESOLVED = 'unresolved';

interface DescribedSymbol extends Omit<ScopeSymbol, 'name'> {
  type?: Type;
}

/** Sorted by name. */
export function listSymbols(checker: Checker, symbols: readonly TypeSymbol[]): ScopeSymbol[] {
  return describeSymbols(checker, symbols)
    .map(({ kind, typeText }, index) => ({ name: symbols[index]?.name ?? '', kind, typeText }))
    .toSorted((a, b) => a.name.localeCompare(b.name, 'en'));
}

/** A name that is both a value and a type is described as the value. */
export function describeSymbols(checker: Checker, symbols: readonly TypeSymbol[]): DescribedSymbol[] {
  const targets = symbols.map((symbol) => checker.targetOf(symbol));
  const values = targets
    .filter((target) => target !== undefined)
    .filter((target) => isValue(checker, target));
  const types = checker.typesOf(values);
  const texts = checker.print(types);
  const indexes = new Map(values.map((value, index) => [value, index]));
  return targets.map((target) => {
    if (!target) return { kind: 'alias', typeText: UNRESOLVED };
    const index = indexes.get(target) ?? -1;
    const type = types[index] ?? checker.api.getDeclaredTypeOfSymbol(target);
    const kind = kindOf(checker, target);
    if (kind === 'module') return { kind, typeText: 'module' };
    if (checker.isUnresolved(type)) return { kind, typeText: UNRESOLVED };
    return { kind, type, typeText: texts[index] ?? printDeclared(checker, type, kind) };
  });
}

export function printDeclared(checker: Checker, type: Type, kind: SymbolKind): string {
  return kind === 'type' ? checker.printExpanded(type) : checker.print([type]).join();
}

export function isValue(checker: Checker, symbol: TypeSymbol): boolean {
  return (symbol.flags & checker.enums.Symbol.Value) !== 0;
}

/** `meaning` narrows a name that means several things. */
export function kindOf(checker: Checker, symbol: TypeSymbol, meaning = -1): SymbolKind {
  const { Symbol: Is, Syntax } = checker.enums;
  const flags = symbol.flags & meaning;
  if (flags & Is.BlockScopedVariable) return isConstant(checker, symbol) ? 'const' : 'let';
  if (flags & Is.FunctionScopedVariable) {
    const [declaration] = checker.declarationsOf(symbol);
    const kind =
      declaration?.kind === Syntax.BindingElement
        ? rootOfBinding(checker, declaration.node())?.kind
        : declaration?.kind;
    return kind === Syntax.Parameter ? 'parameter' : 'var';
  }
  const kinds: [number, SymbolKind][] = [
    [Is.Function, 'function'],
    [Is.Class, 'class'],
    [Is.Method, 'method'],
    [Is.Property | Is.Accessor, 'property'],
    [Is.Enum, 'enum'],
    [Is.EnumMember, 'enum member'],
    [Is.Interface, 'interface'],
    [Is.TypeAlias, 'type'],
    [Is.TypeParameter, 'type parameter'],
    [Is.Module, 'module'],
  ];
  return kinds.find(([flag]) => flags & flag)?.[1] ?? 'alias';
}

function isConstant(checker: Checker, symbol: TypeSymbol): boolean {
  const { Syntax, Node: Is } = checker.enums;
  const variable = checker
    .declarationsOf(symbol)
    .find(({ kind }) => kind === Syntax.VariableDeclaration || kind === Syntax.BindingElement);
  return ((rootOfBinding(checker, variable?.node())?.parent.flags ?? 0) & Is.Const) !== 0;
}

/** The variable or parameter that a name in a destructuring pattern belongs to. */
export function rootOfBinding(checker: Checker, node: Node | undefined): Node | undefined {
  return node?.kind === checker.enums.Syntax.BindingElement
    ? rootOfBinding(checker, node.parent.parent)
    : node;
}

export function typeOf(checker: Checker, symbol: TypeSymbol): Type {
  return checker.typesOf([symbol])[0] ?? checker.api.getDeclaredTypeOfSymbol(symbol);
}

export function isAny(checker: Checker, type: Type | undefined): boolean {
  return type !== undefined && (type.flags & checker.enums.Type.Any) !== 0 && !checker.isUnresolved(type);
}

/** The members of a union, or else the type itself. */
export function alternativesOf(checker: Checker, type: Type): readonly Type[] {
  return type.flags & checker.enums.Type.Union ? checker.membersOf(type) : [type];
}

/** Without `null` and `undefined`. */
export function presentAlternatives(checker: Checker, type: Type): Type[] {
  const { Null, Undefined } = checker.enums.Type;
  return alternativesOf(checker, type).filter(({ flags }) => !(flags & (Null | Undefined)));
}

/** For a type parameter, what it extends. */
export function upperBoundOf(checker: Checker, type: Type): Type {
  return (
    (type.flags & checker.enums.Type.TypeParameter ? checker.api.getBaseConstraintOfType(type) : undefined) ??
    type
  );
}

export function isPrivate(member: Node | undefined): boolean {
  return /^(?:private\s|protected\s|(?:static\s+)?(?:readonly\s+)?#)/.test(member?.getText() ?? '');
}

export function typeDeclarationOf(checker: Checker, symbol: TypeSymbol): Node | undefined {
  const { TypeAliasDeclaration, InterfaceDeclaration, ClassDeclaration } = checker.enums.Syntax;
  const kinds = [TypeAliasDeclaration, InterfaceDeclaration, ClassDeclaration];
  return checker
    .declarationsOf(symbol)
    .find(({ kind }) => kinds.includes(kind))
    ?.node();
}
