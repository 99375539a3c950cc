import type * as ts from 'typescript-6';
import type { Checker, CompletionCandidate, Declaration, Enums } from './checker';

export class ClassicChecker implements Checker {
  readonly enums: Enums;

  constructor(
    private readonly module: typeof ts,
    private readonly service: ts.LanguageService,
    private readonly program: ts.Program,
  ) {
    const { SyntaxKind, NodeFlags, TypeFlags, SymbolFlags } = module;
    this.enums = { Syntax: SyntaxKind, Node: NodeFlags, Type: TypeFlags, Symbol: SymbolFlags };
  }

  get api(): ts.TypeChecker {
    return this.program.getTypeChecker();
  }

  sourceFile(file: string): ts.SourceFile | undefined {
    // Creating the checker gives each node its parent.
    this.program.getTypeChecker();
    return this.program.getSourceFile(file);
  }

  resolveModules(specifiers: readonly ts.Node[]): (string | undefined)[] {
    return specifiers.map(
      (node) => this.api.getSymbolAtLocation(node)?.declarations?.find(this.module.isSourceFile)?.fileName,
    );
  }

  completionsAt(file: string, offset: number): CompletionCandidate[] {
    const preferences = { includeSymbol: true, includeCompletionsWithInsertText: true };
    const entries = this.service.getCompletionsAtPosition(file, offset, preferences)?.entries ?? [];
    const { keyword, warning } = this.module.ScriptElementKind;
    // In JavaScript, every word of the file is offered as a "warning".
    return entries
      .filter(({ kind }) => kind !== warning)
      .map(({ name, sortText, insertText, kind, symbol }) => ({
        name,
        sortText,
        insertText,
        isKeyword: kind === keyword,
        symbol,
      }));
  }

  targetOf(symbol: ts.Symbol): ts.Symbol | undefined {
    const exported = this.api.getExportSymbolOfSymbol(symbol);
    if (!(exported.flags & this.enums.Symbol.Alias)) return exported;
    const target = this.api.getAliasedSymbol(exported);
    return this.api.isUnknownSymbol(target) ? undefined : target;
  }

  declarationsOf({ declarations = [] }: ts.Symbol): Declaration[] {
    return declarations.map((node) => ({
      kind: node.kind,
      path: node.getSourceFile().fileName,
      node: () => node,
    }));
  }

  documentationOf(symbol: ts.Symbol): string {
    return this.module.displayPartsToString(symbol.getDocumentationComment(this.api));
  }

  typesAt(nodes: readonly ts.Node[]): ts.Type[] {
    return nodes.map((node) => this.api.getTypeAtLocation(node));
  }

  typesOf(symbols: readonly ts.Symbol[]): ts.Type[] {
    return symbols.map((symbol) => this.api.getTypeOfSymbol(symbol));
  }

  expectedTypesAt(nodes: readonly ts.Expression[]): (ts.Type | undefined)[] {
    return nodes.map((node) => this.api.getContextualType(node));
  }

  isUnresolved(type: ts.Type): boolean {
    return 'intrinsicName' in type && (type.intrinsicName === 'error' || type.intrinsicName === 'unresolved');
  }

  isArrayOrTuple(type: ts.Type): boolean {
    return this.api.isArrayType(type) || this.api.isTupleType(type);
  }

  aliasOf(type: ts.Type): ts.Symbol | undefined {
    return type.aliasSymbol;
  }

  stringValueOf(type: ts.Type): string | undefined {
    return type.isStringLiteral() ? type.value : undefined;
  }

  membersOf(type: ts.Type): ts.Type[] {
    return type.isUnionOrIntersection() ? type.types : [];
  }

  typeArgumentsOf(type: ts.TypeReference): readonly ts.Type[] {
    const isReference =
      type.flags & this.enums.Type.Object && type.objectFlags & this.module.ObjectFlags.Reference;
    return isReference ? this.api.getTypeArguments(type) : [];
  }

  indexedTypesOf(type: ts.Type): ts.Type[] {
    return this.api.getIndexInfosOfType(type).map((info) => info.type);
  }

  signatureOfCall(call: ts.CallExpression): ts.Signature | undefined {
    const signature = this.api.getResolvedSignature(call);
    return signature?.declaration && signature;
  }

  print(types: readonly ts.Type[]): string[] {
    return types.map((type) => this.api.typeToString(type));
  }

  printExpanded(type: ts.Type): string {
    return this.api.typeToString(type, undefined, this.module.TypeFormatFlags.InTypeAlias);
  }
}
