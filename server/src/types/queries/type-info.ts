import { Lines, plural } from '../../text';
import type { Checker, Node, SourceFile, Type, TypeSymbol } from '../compilers/checker';
import type { TypeInfo } from '../model';
import type { Brands } from './brands';
import { nodeAt, spanOfNode } from './nodes';
import { isValue, kindOf, printDeclared, typeDeclarationOf, UNRESOLVED } from './symbols';

export interface OpenFile {
  checker: Checker;
  source: SourceFile;
  brands: Brands;
}

/** What a hover says of the name or literal at an offset. TypeScript 7 has no call for it, so it is built here for all. */
export function typeInfoAt({ checker, source, brands }: OpenFile, offset: number): TypeInfo | undefined {
  const node = nodeAt(source, offset);
  if (!hasType(checker, node)) return undefined;
  const range = new Lines(source.text).rangeOf(spanOfNode(node));
  const symbol = checker.api.getSymbolAtLocation(node);
  const target = symbol && checker.targetOf(symbol);
  const meansType = target !== undefined && isMeantAsType(checker, node, target);
  const type = meansType ? checker.api.getDeclaredTypeOfSymbol(target) : checker.typesAt([node])[0];
  if (!type) return undefined;

  const { Identifier, PrivateIdentifier } = checker.enums.Syntax;
  const isName = node.kind === Identifier || node.kind === PrivateIdentifier;
  let signature = `${node.getText()}: ${UNRESOLVED}`;
  if (target && isName) signature = declarationText(checker, node, target, type, meansType);
  else if (!checker.isUnresolved(type)) signature = checker.print([type]).join();
  const documentation = target && isName ? checker.documentationOf(target).trim() : '';
  const kind = target && isName && !meansType && kindOf(checker, target);
  const overloads = kind === 'function' || kind === 'method' ? type.getCallSignatures().length - 1 : 0;
  const display = overloads > 0 ? `${signature} (+${plural(overloads, 'overload')})` : signature;
  return { range, signature, display, documentation, brand: brands.of(type, meansType ? target : undefined) };
}

function hasType({ enums: { Syntax } }: Checker, { kind, parent }: Node): boolean {
  if (kind === Syntax.StringLiteral) {
    return parent.kind !== Syntax.ImportDeclaration && parent.kind !== Syntax.ExportDeclaration;
  }
  return [Syntax.Identifier, Syntax.PrivateIdentifier, Syntax.ThisKeyword, Syntax.NumericLiteral].includes(
    kind,
  );
}

/** One name can be both, as with `const Id = z.string()` beside `type Id`. */
function isMeantAsType(checker: Checker, { parent }: Node, symbol: TypeSymbol): boolean {
  const { Syntax, Symbol: Is } = checker.enums;
  if (!(symbol.flags & (Is.TypeAlias | Is.Interface | Is.TypeParameter))) return false;
  const holder = parent.kind === Syntax.QualifiedName ? parent.parent : parent;
  const typePlaces = [
    Syntax.TypeReference,
    Syntax.TypeAliasDeclaration,
    Syntax.InterfaceDeclaration,
    Syntax.ImportSpecifier,
    Syntax.ExportSpecifier,
  ];
  return !isValue(checker, symbol) || typePlaces.includes(holder.kind);
}

function declarationText(
  checker: Checker,
  node: Node,
  symbol: TypeSymbol,
  type: Type,
  meansType: boolean,
): string {
  const name = node.getText();
  const kind = kindOf(checker, symbol, meansType ? checker.enums.Symbol.Type : undefined);
  const text = (): string => (checker.isUnresolved(type) ? UNRESOLVED : printDeclared(checker, type, kind));
  switch (kind) {
    case 'type':
      return `type ${name}${typeParametersOf(checker, symbol)} = ${text()}`;
    case 'class':
    case 'interface':
    case 'enum':
      return `${kind} ${name}${typeParametersOf(checker, symbol)}`;
    case 'module':
      return `namespace ${name}`;
    case 'type parameter':
      return `(type parameter) ${name}`;
    case 'const':
    case 'let':
    case 'var':
      return `${kind} ${name}: ${text()}`;
    case 'function':
      return `function ${name}${signatureText(checker, node, type) ?? `: ${text()}`}`;
    case 'method':
      return `(method) ${name}${signatureText(checker, node, type) ?? `: ${text()}`}`;
    default:
      return `(${kind}) ${name}${symbol.flags & checker.enums.Symbol.Optional ? '?' : ''}: ${text()}`;
  }
}

/** In a call, the overload that is called, with its type arguments filled in. */
function signatureText(checker: Checker, name: Node, type: Type): string | undefined {
  const { PropertyAccessExpression, CallExpression } = checker.enums.Syntax;
  const callee =
    name.parent.kind === PropertyAccessExpression && name.parent.name === name ? name.parent : name;
  const isCalled = callee.parent.kind === CallExpression && callee.parent.expression === callee;
  const [first] = type.getCallSignatures();
  const signature = (isCalled ? checker.signatureOfCall(callee.parent) : undefined) ?? first;
  return signature && checker.api.signatureToString(signature);
}

function typeParametersOf(checker: Checker, symbol: TypeSymbol): string {
  const parameters = typeDeclarationOf(checker, symbol)?.typeParameters;
  return parameters ? `<${Array.from(parameters, (parameter) => parameter.getText()).join(', ')}>` : '';
}
