import type { AnyUse } from '../../syntax';
import type { Checker, Enums, Node, Type } from '../compilers/checker';
import { AnyInside } from './any-inside';
import { spanOfNode } from './nodes';
import { alternativesOf, isAny, rootOfBinding } from './symbols';

type Syntax = Enums['Syntax'];

interface Site {
  node: Node;
  use: AnyUse['use'];
}

interface Reported extends Site {
  expected?: Type;
}

/** The asymmetric matchers of jest, vitest and jasmine are typed `any` so that they fit anywhere. */
const MATCHER = /^(?:expect|jasmine)\s*\.\s*(?:not\s*\.\s*)?\w+\s*[(<]/;

/**
 * Where an `any` value is called, read from, passed on or returned. A member or the result of an `any` is one
 * too, so only the outermost link of a chain is asked for its type, and only the first `any` in it is reported.
 */
export function findAnyUses(checker: Checker, nodes: readonly Node[]): AnyUse[] {
  const { Syntax } = checker.enums;
  const kinds = kindsThatMayBeAny(Syntax);
  const sites: Site[] = [];
  const asked = new Set<Node>();
  for (const node of nodes) {
    const use = kinds.has(node.kind) && useOf(Syntax, node);
    if (!use) continue;
    if (!asked.has(node)) sites.push({ node, use });
    const link = innerLink(Syntax, node);
    if (link) asked.add(link);
  }

  const unresolved = unresolvedImports(checker, nodes);
  const types = checker.typesAt(sites.map(({ node }) => node));
  const outermost = sites.filter((_, index) => isAny(checker, types[index]));
  const origins = traceToOrigins(checker, outermost).filter(
    ({ node }) =>
      !MATCHER.test(node.getText()) && (unresolved.size === 0 || !comesFrom(checker, node, unresolved)),
  );
  const expectations = checker.expectedTypesAt(origins.map(({ node }) => node));
  const direct = origins.flatMap(({ node, use }, index) => {
    const expected = expectations[index];
    return isHarmless(checker, use, expected)
      ? []
      : { node, use, expected: use === 'pass' ? expected : undefined };
  });
  const reported = innermost(direct, containersOfAny(checker, sites, types));
  const texts = checker.print(reported.flatMap(({ expected }) => expected ?? []));
  return reported.map(({ node, use, expected }) => ({
    span: spanOfNode(node),
    use,
    expected: expected && texts.shift(),
  }));
}

function containersOfAny(checker: Checker, sites: Site[], types: readonly Type[]): Reported[] {
  const inside = new AnyInside(checker);
  const holders = sites.flatMap(({ node, use }, index) => {
    const type = types[index];
    // `new Map()` is empty, whatever its type says.
    const isHandedOn =
      (use === 'pass' || use === 'return') && node.kind !== checker.enums.Syntax.NewExpression;
    return isHandedOn && type && inside.isIn(type) ? { node, type } : [];
  });
  const expectations = checker.expectedTypesAt(holders.map(({ node }) => node));
  return holders.flatMap(({ node, type }, index) => {
    const wanted = expectations[index];
    const expected = wanted && inside.trustedAs(type, wanted);
    return expected ? { node, use: 'inside', expected } : [];
  });
}

/** A container is not reported where its `any` has been, further inside its own expression. */
function innermost(direct: Reported[], containers: Reported[]): Reported[] {
  const all = [...direct, ...containers];
  const holdsAnother = ({ node }: Reported): boolean =>
    all.some(({ node: other }) => other !== node && node.pos <= other.pos && other.end <= node.end);
  return [...direct, ...containers.filter((one) => !holdsAnother(one))];
}

/** The compiler types an unresolved `import('./gone')` as a real `any`, unlike an unresolved import declaration. */
function unresolvedImports(checker: Checker, nodes: readonly Node[]): Set<Node> {
  const { ImportKeyword, StringLiteral } = checker.enums.Syntax;
  return new Set(
    nodes
      .filter(({ kind, parent }) => kind === ImportKeyword && parent.arguments)
      .flatMap(({ parent }) => {
        const [specifier] = parent.arguments ?? [];
        return specifier?.kind === StringLiteral && !checker.api.getSymbolAtLocation(specifier) ? parent : [];
      }),
  );
}

/** Whether the value is the result of one of `calls`, directly or through one variable. */
function comesFrom(checker: Checker, node: Node, calls: ReadonlySet<Node>): boolean {
  const leadsThere = (from: Node | undefined): boolean =>
    !!from && (calls.has(from) || leadsThere(from.expression));
  const symbol =
    node.kind === checker.enums.Syntax.Identifier ? checker.api.getSymbolAtLocation(node) : undefined;
  const declaration = symbol && rootOfBinding(checker, checker.declarationsOf(symbol)[0]?.node());
  return leadsThere(declaration?.initializer ?? node);
}

function keepAny<Kept extends Site>(checker: Checker, sites: Kept[]): Kept[] {
  const types = checker.typesAt(sites.map(({ node }) => node));
  return sites.filter((_, index) => isAny(checker, types[index]));
}

/** Goes down each chain for as long as the next link is `any` too. */
function traceToOrigins(checker: Checker, outermost: Site[]): Site[] {
  const { Syntax } = checker.enums;
  const origins = new Set(outermost);
  for (let level = outermost; level.length > 0;) {
    const links = level.flatMap((outer) => {
      const node = innerLink(Syntax, outer.node);
      const use = node && useOf(Syntax, node);
      return node && use ? { node, use, outer } : [];
    });
    const deeper = keepAny(checker, links);
    for (const link of deeper) origins.add(link).delete(link.outer);
    level = deeper;
  }
  return [...origins];
}

/** `a` for `a.b`, `a[0]`, `a()` and `(await a.b)!`. */
function innerLink(Syntax: Syntax, node: Node): Node | undefined {
  switch (node.kind) {
    case Syntax.ParenthesizedExpression:
    case Syntax.NonNullExpression:
    case Syntax.AwaitExpression:
      return node.expression && innerLink(Syntax, node.expression);
    case Syntax.PropertyAccessExpression:
    case Syntax.ElementAccessExpression:
    case Syntax.CallExpression:
    case Syntax.NewExpression:
      return node.expression?.kind === Syntax.ImportKeyword || node.expression?.kind === Syntax.SuperKeyword
        ? undefined
        : node.expression;
    default:
      return undefined;
  }
}

function useOf(Syntax: Syntax, node: Node): AnyUse['use'] | undefined {
  const { parent } = node;
  switch (parent.kind) {
    case Syntax.CallExpression:
    case Syntax.NewExpression:
      return parent.expression === node ? 'call' : 'pass';
    case Syntax.TaggedTemplateExpression:
      return 'call';
    case Syntax.PropertyAccessExpression:
    case Syntax.ElementAccessExpression:
    case Syntax.ForOfStatement:
    case Syntax.SpreadElement:
    case Syntax.SpreadAssignment:
      return parent.expression === node ? 'read' : undefined;
    case Syntax.VariableDeclaration:
    case Syntax.PropertyDeclaration:
    case Syntax.Parameter:
      if (parent.initializer !== node) return undefined;
      return parent.type ? 'pass' : isPattern(Syntax, parent.name) ? 'read' : undefined;
    case Syntax.PropertyAssignment:
      return parent.initializer === node ? 'pass' : undefined;
    case Syntax.BinaryExpression:
      return parent.right === node && isAssignment(Syntax, parent.operatorToken) ? 'pass' : undefined;
    case Syntax.ShorthandPropertyAssignment:
    case Syntax.ArrayLiteralExpression:
    case Syntax.JsxExpression:
    case Syntax.YieldExpression:
      return 'pass';
    case Syntax.ReturnStatement:
      return 'return';
    case Syntax.ArrowFunction:
      return parent.body === node ? 'return' : undefined;
    default:
      return undefined;
  }
}

function isAssignment(Syntax: Syntax, operator: Node | undefined): boolean {
  const { EqualsToken, BarBarEqualsToken, AmpersandAmpersandEqualsToken, QuestionQuestionEqualsToken } =
    Syntax;
  return [
    EqualsToken,
    BarBarEqualsToken,
    AmpersandAmpersandEqualsToken,
    QuestionQuestionEqualsToken,
  ].includes(operator?.kind ?? -1);
}

function isPattern(Syntax: Syntax, name: Node | undefined): boolean {
  return name?.kind === Syntax.ObjectBindingPattern || name?.kind === Syntax.ArrayBindingPattern;
}

/** Passing or returning `any` is harmless where the receiver assumes nothing about the value. */
function isHarmless(checker: Checker, use: AnyUse['use'], expected: Type | undefined): boolean {
  const { Any, Unknown, Void } = checker.enums.Type;
  if (use === 'pass') return !expected || (expected.flags & (Any | Unknown)) !== 0;
  if (use !== 'return' || !expected) return false;
  return alternativesOf(checker, expected).some(({ flags }) => flags & (Unknown | Void));
}

function kindsThatMayBeAny(Syntax: Syntax): Set<number> {
  return new Set([
    Syntax.Identifier,
    Syntax.ThisKeyword,
    Syntax.PropertyAccessExpression,
    Syntax.ElementAccessExpression,
    Syntax.CallExpression,
    Syntax.NewExpression,
    Syntax.TaggedTemplateExpression,
    Syntax.AwaitExpression,
    Syntax.AsExpression,
    Syntax.TypeAssertionExpression,
    Syntax.NonNullExpression,
    Syntax.ParenthesizedExpression,
    Syntax.ConditionalExpression,
    Syntax.BinaryExpression,
  ]);
}
