import type { Checker, Node, Signature, Type, TypeSymbol } from '../compilers/checker';
import { carries, type BrandShape } from './brand-shape';
import { alternativesOf, isPrivate, isValue, presentAlternatives, typeOf } from './symbols';

/** How a schema of zod or Effect makes a value. */
const SCHEMA_METHODS = ['parse', 'make'];
/** Deep enough for `Promise<Result<UserId>>`. */
const MOST_WRAPPERS = 2;
/** The members that hold the value in a result such as `{ ok: true, value } | { ok: false }`. */
const RESULT_MEMBERS = ['value', 'data'];

export interface Maker {
  name: string;
  declaration: Node;
}

/** The ways to get the brand from one declaration: by calling it, or a member such as `UserId.parse`. */
export function makersIn(checker: Checker, declaration: Node, shape: BrandShape): Maker[] {
  const symbol = declaration.name && checker.api.getSymbolAtLocation(declaration.name);
  if (!symbol || !isValue(checker, symbol)) return [];
  const makes = (type: Type): boolean =>
    type.getCallSignatures().some((signature) => makesBrand(checker, signature, shape));
  const type = typeOf(checker, symbol);
  if (makes(type)) return [{ name: symbol.name, declaration }];
  if (!(type.flags & (checker.enums.Type.Object | checker.enums.Type.Intersection))) return [];

  const output = outputOfValibot(checker, type);
  if (output)
    return carries(checker, output, shape) ? [{ name: `parse(${symbol.name}, …)`, declaration }] : [];
  return type.getProperties().flatMap((member) => {
    const own = declarationWithin(checker, member, declaration);
    const isOffered = own ? !isPrivate(own) : SCHEMA_METHODS.includes(member.name);
    if (!isOffered || !makes(typeOf(checker, member))) return [];
    return { name: `${symbol.name}.${member.name}`, declaration: own ?? declaration };
  });
}

/** A declaration in a namespace counts as exported if the namespace is. */
export function isExported(checker: Checker, declaration: Node): boolean {
  const { ModuleDeclaration, SourceFile } = checker.enums.Syntax;
  for (let outer = declaration.parent; outer.kind !== SourceFile; outer = outer.parent)
    if (outer.kind === ModuleDeclaration) return isExported(checker, outer);
  const module = checker.api.getSymbolAtLocation(declaration.getSourceFile());
  const symbol = declaration.name && checker.api.getSymbolAtLocation(declaration.name);
  const own = symbol && checker.targetOf(symbol);
  return Boolean(
    module && own && checker.api.getExportsOfModule(module).some((one) => checker.targetOf(one) === own),
  );
}

/** The type that a schema parses to; undefined for any other value. */
export function outputOfSchema(checker: Checker, type: Type): Type | undefined {
  const [method] = SCHEMA_METHODS.flatMap((name) => checker.api.getPropertyOfType(type, name) ?? []);
  const [signature] = method ? typeOf(checker, method).getCallSignatures() : [];
  return signature ? signature.getReturnType() : outputOfValibot(checker, type);
}

/** Its schemas have no methods, as a function of the library parses with them. */
function outputOfValibot(checker: Checker, type: Type): Type | undefined {
  const member = checker.api.getPropertyOfType(type, '~types');
  const [types] = member ? presentAlternatives(checker, typeOf(checker, member)) : [];
  const output = types && checker.api.getPropertyOfType(types, 'output');
  return output && typeOf(checker, output);
}

function declarationWithin(checker: Checker, member: TypeSymbol, outer: Node): Node | undefined {
  const file = outer.getSourceFile().fileName.toLowerCase();
  const node = checker
    .declarationsOf(member)
    .find(({ path }) => path.toLowerCase() === file)
    ?.node();
  return node && outer.pos <= node.pos && node.end <= outer.end ? node : undefined;
}

/** A function that takes the brand as a parameter only passes it on, so it does not count. */
function makesBrand(checker: Checker, signature: Signature, shape: BrandShape): boolean {
  const holds = (type: Type, wrappersLeft: number): boolean =>
    carries(checker, type, shape) ||
    (wrappersLeft > 0 &&
      alternativesOf(checker, type)
        .flatMap((alternative) => checker.typeArgumentsOf(alternative))
        .some((inner) => holds(inner, wrappersLeft - 1)));
  const isIn = (members: readonly TypeSymbol[]): boolean =>
    checker.typesOf(members).some((type) => holds(type, 1));
  const { Object, Intersection } = checker.enums.Type;
  const isObject = ({ flags }: Type): boolean => (flags & (Object | Intersection)) !== 0;

  const result = checker.api.getTypePredicateOfSignature(signature)?.type ?? signature.getReturnType();
  const gives =
    holds(result, MOST_WRAPPERS) ||
    alternativesOf(checker, result)
      .filter(isObject)
      .some((one) => isIn(RESULT_MEMBERS.flatMap((name) => checker.api.getPropertyOfType(one, name) ?? [])));
  const needs = (parameter: Type): boolean => {
    const present = presentAlternatives(checker, parameter);
    return (
      present.length > 0 &&
      present.every((one) => holds(one, MOST_WRAPPERS) || (isObject(one) && isIn(one.getProperties())))
    );
  };
  return gives && !checker.typesOf(signature.getParameters()).some(needs);
}
