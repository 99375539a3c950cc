// A guard that no call can trigger: a mutant of it that is as idle, or a mutant of the code behind it.
import type { Node } from '@babel/types';
import { unwrap, withWrappers, type ParsedSource, type Path } from '../../../syntax';
import { snippet } from '../../mutants/change';
import { isOnlyTested } from '../../mutants/tested';
import { bindingOf } from '../values/bindings';
import { exactly, holdsForAll, isIdentical, isNullish, relationsOf, typeOf } from '../values/value';
import { parameterAt } from '../values/parameters';
import { provenValues, type ValueFinder } from '../values/value-finder';
import type { Certainty, Prover, Subject } from './equivalence';

interface Certain {
  node: Node;
  always: Certainty;
}

/** No type is trusted here, as a guard is often meant for callers that ignore it. */
export const ruledOutGuard: Prover = (source, subject) => {
  const certain = ruledOutBy(source, provenValues(source), subject);
  return certain && { kind: 'ruled-out', code: snippet(source, certain.node), always: certain.always };
};

/** The guard that keeps a mutant from having an effect, given the values that `finder` allows. */
export function ruledOutBy(source: ParsedSource, finder: ValueFinder, subject: Subject): Certain | undefined {
  for (let at: Path | undefined = subject.path; at; at = at.parent) {
    const guard = neverRuns(source, finder, at);
    if (guard) return guard;
  }
  return keepsOutcome(finder, subject);
}

function neverRuns(source: ParsedSource, finder: ValueFinder, { parent, key }: Path): Certain | undefined {
  const owner = parent?.node;
  switch (owner?.type) {
    case 'IfStatement':
    case 'ConditionalExpression':
      return key === 'test' ? undefined : withOutcome(finder, owner.test, key !== 'consequent');
    case 'LogicalExpression':
      if (key !== 'right' || finder.reachesRight(owner) !== false) return undefined;
      return {
        node: owner.left,
        always: ({ '&&': 'falsy', '||': 'truthy', '??': 'defined' } as const)[owner.operator],
      };
    case 'AssignmentPattern':
      return key === 'right' && isAlwaysPassed(source, finder, owner.left)
        ? { node: owner.left, always: 'defined' }
        : undefined;
    default:
      return undefined;
  }
}

function isAlwaysPassed(source: ParsedSource, finder: ValueFinder, name: Node): boolean {
  const declaration = bindingOf(source, name)?.declaration;
  const parameter = declaration?.node === name ? parameterAt(source, declaration) : undefined;
  const isDefined = (argument?: Node): boolean =>
    holdsForAll(argument && finder.of(argument), (value) => typeOf(value) !== 'undefined') === true;
  return parameter !== undefined && parameter.hasNoOtherCaller && parameter.passed.every(isDefined);
}

function keepsOutcome(
  finder: ValueFinder,
  { mutant, path, forces, differsWhen }: Subject,
): Certain | undefined {
  const { node } = path;
  if (forces !== undefined) return finder.isPure(node) ? withOutcome(finder, node, forces) : undefined;

  if (mutant.operator === 'optional-chain') {
    const head =
      node.type === 'OptionalMemberExpression'
        ? node.object
        : node.type === 'OptionalCallExpression' && node.callee;
    return head && holdsForAll(finder.of(head), isNullish) === false
      ? { node: head, always: 'defined' }
      : undefined;
  }
  if (mutant.operator === 'comparison' && node.type === 'BinaryExpression') {
    const relations = relationsOf(finder.of(node.left), finder.of(node.right));
    const isSame = relations && differsWhen?.every((relation) => !relations.has(relation));
    return isSame ? withOutcome(finder, node, finder.outcomeOf(node)) : undefined;
  }
  // Where both sides have the same outcome, `&&` and `||` give that outcome.
  if (mutant.operator === 'logical' && node.type === 'LogicalExpression') {
    const outcome = finder.outcomeOf(node.left);
    const agree = [node.left, node.right].every(
      (side) => finder.outcomeOf(side) === outcome && finder.isPure(side),
    );
    return agree && node.operator !== '??' && isOnlyTested(path)
      ? withOutcome(finder, node, outcome)
      : undefined;
  }
  return mutant.operator === 'string' ? staysUnequal(finder, path) : undefined;
}

/** The `'undefined'` of `typeof a === 'undefined'`, where the other side is neither it nor its replacement. */
function staysUnequal(finder: ValueFinder, path: Path): Certain | undefined {
  const { parent, key } = withWrappers(path);
  const comparison = parent?.node;
  if (path.node.type !== 'StringLiteral' || comparison?.type !== 'BinaryExpression') return undefined;
  const other = finder.of(key === 'left' ? comparison.right : comparison.left);
  const isUnequal = [path.node.value, '', 'mutant'].every(
    (text) => holdsForAll(other, (value) => isIdentical(value, exactly(text))) === false,
  );
  return isUnequal && /^[!=]==$/.test(comparison.operator)
    ? withOutcome(finder, comparison, comparison.operator === '!==')
    : undefined;
}

function withOutcome(finder: ValueFinder, condition: Node, outcome?: boolean): Certain | undefined {
  return outcome !== undefined && finder.outcomeOf(condition) === outcome
    ? { node: unwrap(condition), always: outcome ? 'truthy' : 'falsy' }
    : undefined;
}
