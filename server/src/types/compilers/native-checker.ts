import type * as ast from 'typescript/ast';
import type * as sync from 'typescript/sync';
import type { Checker, CompletionCandidate, Declaration, Enums } from './checker';

export class NativeChecker implements Checker {
  readonly enums: Enums;
  readonly api: sync.Checker;

  constructor(
    private readonly modules: { sync: typeof sync; ast: typeof ast },
    private readonly server: sync.API,
    private readonly project: sync.Project,
  ) {
    const { SyntaxKind, NodeFlags } = modules.ast;
    const { TypeFlags, SymbolFlags } = modules.sync;
    this.enums = { Syntax: SyntaxKind, Node: NodeFlags, Type: TypeFlags, Symbol: SymbolFlags };
    this.api = project.checker;
  }

  sourceFile(file: string): ast.SourceFile | undefined {
    return this.project.program.getSourceFile(file);
  }

  resolveModules(specifiers: readonly ast.StringLiteral[]): (string | undefined)[] {
    const { program } = this.project;
    const requests = specifiers.map((node) => program.getResolvedModuleFromModuleSpecifier.gen(node));
    return this.server.batch(...requests).map((module) => module?.resolvedFileName || undefined);
  }

  completionsAt(file: string, offset: number): CompletionCandidate[] {
    const list = this.project.languageService.getCompletionsAtPosition(file, offset, { includeSymbol: true });
    const { Keyword, Text } = this.modules.sync.CompletionItemKind;
    // In JavaScript, every word of the file is offered as text.
    return (list?.entries ?? [])
      .filter(({ kind }) => kind !== Text)
      .map(({ name, sortText = '', insertText, kind, symbol }) => ({
        // The native compiler gives labels, which end in `?` for an optional member.
        name: symbol && name === `${symbol.name}?` ? symbol.name : name,
        sortText,
        insertText,
        isKeyword: kind === Keyword,
        symbol,
      }));
  }

  targetOf(symbol: sync.Symbol): sync.Symbol | undefined {
    const exported = symbol.getExportSymbol();
    if (!(exported.flags & this.enums.Symbol.Alias)) return exported;
    const target = this.api.getAliasedSymbol(exported);
    return this.api.isUnknownSymbol(target) ? undefined : target;
  }

  declarationsOf({ declarations }: sync.Symbol): Declaration[] {
    return declarations.map((handle) => ({
      kind: handle.kind,
      path: handle.path,
      node: () => handle.resolve(this.project),
    }));
  }

  documentationOf(symbol: sync.Symbol): string {
    return this.api.getDocumentationCommentOfSymbol(symbol);
  }

  typesAt(nodes: readonly ast.Node[]): sync.Type[] {
    return nodes.length > 0 ? this.api.getTypeAtLocation(nodes) : [];
  }

  typesOf(symbols: readonly sync.Symbol[]): sync.Type[] {
    return symbols.length > 0 ? this.api.getTypeOfSymbol(symbols) : [];
  }

  expectedTypesAt(nodes: readonly ast.Expression[]): (sync.Type | undefined)[] {
    return this.server.batch(...nodes.map((node) => this.api.getContextualType.gen(node)));
  }

  isUnresolved(type: sync.Type): boolean {
    return type.isErrorType() || (type.isIntrinsicType() && type.intrinsicName === 'unresolved');
  }

  isArrayOrTuple(type: sync.Type): boolean {
    return type.isTypeReference() && (type.isTupleType() || this.api.isArrayType(type));
  }

  aliasOf(type: sync.Type): sync.Symbol | undefined {
    return type.getAliasSymbol();
  }

  stringValueOf(type: sync.Type): string | undefined {
    return type.isStringLiteralType() ? type.value : undefined;
  }

  membersOf(type: sync.Type): readonly sync.Type[] {
    return type.isUnionType() || type.isIntersectionType() ? type.getTypes() : [];
  }

  typeArgumentsOf(type: sync.Type): readonly sync.Type[] {
    return type.isTypeReference() ? this.api.getTypeArguments(type) : [];
  }

  indexedTypesOf(type: sync.Type): sync.Type[] {
    return type.getIndexInfos().map((info) => info.valueType);
  }

  signatureOfCall(call: ast.Node): sync.Signature | undefined {
    const signature = this.api.getResolvedSignature(call);
    return signature.declaration && signature;
  }

  print(types: readonly sync.Type[]): string[] {
    return this.server.batch(...types.map((type) => this.api.typeToString.gen(type)));
  }

  printExpanded(type: sync.Type): string {
    return this.api.typeToString(type, undefined, this.modules.sync.TypeFormatFlags.InTypeAlias);
  }
}
