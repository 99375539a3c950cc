// The part of a type checker that the queries use. Nodes, types and symbols are the compiler's own objects.
import type * as ts from 'typescript-6';

/** Their values differ between versions, so they are read from the loaded compiler. */
export interface Enums {
  Syntax: Record<SyntaxName, number>;
  Node: Record<'Const', number>;
  Type: Record<TypeFlagName, number>;
  Symbol: Record<SymbolFlagName, number>;
}

type SyntaxName = keyof typeof ts.SyntaxKind & keyof typeof import('typescript/ast').SyntaxKind;
type TypeFlagName = keyof typeof ts.TypeFlags & keyof typeof import('typescript/sync').TypeFlags;
type SymbolFlagName = keyof typeof ts.SymbolFlags & keyof typeof import('typescript/sync').SymbolFlags;

/** Any syntax node, with the children that some kinds have. */
export interface Node {
  readonly kind: number;
  readonly flags: number;
  readonly pos: number;
  readonly end: number;
  readonly parent: Node;
  readonly name?: Node;
  readonly expression?: Node;
  readonly arguments?: readonly Node[];
  readonly initializer?: Node;
  readonly type?: Node;
  readonly body?: Node;
  readonly right?: Node;
  readonly operatorToken?: Node;
  readonly typeName?: Node;
  readonly typeArguments?: readonly Node[];
  readonly typeParameters?: readonly Node[];
  readonly types?: readonly Node[];
  getStart(): number;
  getText(): string;
  getSourceFile(): SourceFile;
  forEachChild(visit: (child: Node) => unknown): unknown;
}

export interface SourceFile extends Node {
  readonly fileName: string;
  readonly text: string;
  /** Every module specifier. */
  readonly imports?: readonly Node[];
}

export interface Type {
  readonly flags: number;
  getSymbol(): TypeSymbol | undefined;
  getProperties(): readonly TypeSymbol[];
  getCallSignatures(): readonly Signature[];
}

export interface TypeSymbol {
  readonly name: string;
  /** `__@key@12` for a property whose key is a symbol. */
  readonly escapedName: unknown;
  readonly flags: number;
}

export interface Signature {
  getParameters(): readonly TypeSymbol[];
  getReturnType(): Type;
}

/** `node` is lazy, as the native compiler must send a whole file to give one node of it. */
export interface Declaration {
  kind: number;
  /** Lower-cased on some systems, so compare it without case. */
  path: string;
  node(): Node | undefined;
}

export interface CompletionCandidate {
  name: string;
  sortText: string;
  isKeyword: boolean;
  /** What must be written for it, where that is more than its name: `?.size`, `['a-b']`. */
  insertText: string | undefined;
  symbol: TypeSymbol | undefined;
}

/** The methods that the type checkers of all supported versions have in common. */
interface CommonApi {
  getSymbolAtLocation(node: Node): TypeSymbol | undefined;
  getSymbolsInScope(node: object, meaning: number): readonly TypeSymbol[];
  getExportsOfModule(module: TypeSymbol): readonly TypeSymbol[];
  getDeclaredTypeOfSymbol(symbol: TypeSymbol): Type;
  getPropertyOfType(type: Type, name: string): TypeSymbol | undefined;
  getBaseConstraintOfType(type: Type): Type | undefined;
  getAwaitedType(type: Type): Type | undefined;
  getTypePredicateOfSignature(signature: Signature): { type?: Type } | undefined;
  signatureToString(signature: Signature): string;
}

/** Hides the differences between versions. A method that takes a list costs the native compiler one round trip. */
export interface Checker {
  readonly enums: Enums;
  readonly api: CommonApi;

  sourceFile(file: string): SourceFile | undefined;
  resolveModules(specifiers: readonly Node[]): (string | undefined)[];
  completionsAt(file: string, offset: number): CompletionCandidate[];

  /** Follows an import or export to its symbol; undefined if it does not resolve. Other symbols return themselves. */
  targetOf(symbol: TypeSymbol): TypeSymbol | undefined;
  declarationsOf(symbol: TypeSymbol): Declaration[];
  documentationOf(symbol: TypeSymbol): string;

  typesAt(nodes: readonly Node[]): readonly Type[];
  typesOf(symbols: readonly TypeSymbol[]): readonly Type[];
  expectedTypesAt(nodes: readonly Node[]): readonly (Type | undefined)[];

  /** The compiler's stand-in for a type that it could not find. Its flags are those of `any`. */
  isUnresolved(type: Type): boolean;
  isArrayOrTuple(type: Type): boolean;
  aliasOf(type: Type): TypeSymbol | undefined;
  stringValueOf(type: Type): string | undefined;
  /** Of a union or an intersection. */
  membersOf(type: Type): readonly Type[];
  typeArgumentsOf(type: Type): readonly Type[];
  indexedTypesOf(type: Type): readonly Type[];

  signatureOfCall(call: Node): Signature | undefined;

  print(types: readonly Type[]): string[];
  /** Prints an alias's definition instead of its name. */
  printExpanded(type: Type): string;
}
