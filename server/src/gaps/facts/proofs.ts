import type { Node } from '@babel/types';
import { textOf, unwrap, withWrappers, type ParsedSource, type Path } from '../../syntax';
import { snippet } from '../mutants/change';
import { mentionsReactiveName } from '../mutants/components/reactive-names';
import { branchesOf, isIf, isSameCode } from './same-code';
import { decidingChecks } from './deciding-checks';

/** Why no input can tell a mutant from the original. `code` is the code that the proof is about. */
export type Proof = { code: string } & (
  | { kind: 'repeated-operand' | 'same-branches' | 'minus-one' | 'empty-body' }
  | { kind: 'decided-condition'; outcome: boolean; checks: string[] }
  | { kind: 'neutral-number'; operation: string; isShift: boolean }
  | { kind: 'guarded-chain'; token: string }
);

// Each proof holds for every value. None relies on a type, or lets a getter, a `valueOf` or a call run differently.
export function proofOfSameness(
  source: ParsedSource,
  path: Path,
  operator: string,
  forces?: boolean,
): Proof | undefined {
  const provers = [repeatedOperand, sameBranches, decidedCondition, neutralNumber, guardedChain, emptyBody];
  return provers.map((prove) => prove(source, path, operator, forces)).find(Boolean);
}

/** `a && a` */
function repeatedOperand(source: ParsedSource, { node }: Path, operator: string): Proof | undefined {
  if (operator !== 'logical' || node.type !== 'LogicalExpression') return undefined;
  if (!isPure(node.left) || !isSameCode(source, node.left, node.right)) return undefined;
  return { kind: 'repeated-operand', code: snippet(source, unwrap(node.left)) };
}

/** `a ? x : x`, or `if (a) return x; return x;` */
function sameBranches(source: ParsedSource, path: Path, operator: string): Proof | undefined {
  if (!['condition', 'equality', 'logical', 'unary', 'boolean', 'string'].includes(operator))
    return undefined;
  let test = path;
  while (test.key !== 'test' && test.parent && isPure(test.parent.node)) test = test.parent;
  const { parent } = test;
  if (test.key !== 'test' || !parent || !isPure(test.node)) return undefined;
  if (mentionsReactiveName(source, test.node)) return undefined;
  const { node } = parent;
  const isTernary = node.type === 'ConditionalExpression';
  const [first, second] = isTernary
    ? [[node.consequent], [node.alternate]]
    : isIf(parent)
      ? branchesOf(parent)
      : [];
  if (!first || !second) return undefined;
  // A declaration in a branch could give a name there another meaning.
  const same =
    first.length === second.length &&
    first.every(
      (one, at) => !one.type.endsWith('Declaration') && isSameCode(source, one, second[at] ?? node),
    );
  return same ? { kind: 'same-branches', code: snippet(source, test.node) } : undefined;
}

/** The second check of `if (!a) return; if (a === '') …` */
function decidedCondition(
  source: ParsedSource,
  path: Path,
  operator: string,
  outcome?: boolean,
): Proof | undefined {
  if (operator !== 'condition' || outcome === undefined) return undefined;
  if (mentionsReactiveName(source, path.node)) return undefined;
  const checks = decidingChecks(path, outcome).map((check) => snippet(source, check));
  if (checks.length === 0) return undefined;
  return { kind: 'decided-condition', code: snippet(source, path.node), outcome, checks };
}

const NEUTRAL: Record<string, number> = { '*': 1, '/': 1, '**': 1, '<<': 0, '>>': 0 };

/** `a * 1` and `a / 1`. Not `a + 0` and `a - 0`, which a string or `-0` tells apart. */
function neutralNumber(source: ParsedSource, { node }: Path, operator: string): Proof | undefined {
  const isSwap = operator === 'arithmetic' || operator === 'assignment';
  if (!isSwap || (node.type !== 'BinaryExpression' && node.type !== 'AssignmentExpression')) return undefined;
  const right = unwrap(node.right);
  const code = snippet(source, node.left);
  if (/^[*/]=?$/.test(node.operator) && textOf(source, right) === '-1') return { kind: 'minus-one', code };
  if (right.type !== 'NumericLiteral' || right.value !== NEUTRAL[node.operator.replace(/=$/, '')])
    return undefined;
  return {
    kind: 'neutral-number',
    code,
    operation: `${node.operator} ${right.value}`,
    isShift: right.value === 0,
  };
}

/** `a && a?.b` */
function guardedChain(source: ParsedSource, path: Path, operator: string): Proof | undefined {
  if (operator !== 'optional-chain' || path.node.type !== 'OptionalMemberExpression') return undefined;
  const { object } = path.node;
  let chain = withWrappers(path);
  while (chain.parent && (chain.key === 'object' || chain.key === 'callee')) chain = chain.parent;
  const user = chain.parent?.node;
  if (chain.key !== 'right' || user?.type !== 'LogicalExpression' || user.operator !== '&&') return undefined;
  if (object.type !== 'Identifier' || !isSameCode(source, user.left, object)) return undefined;
  return { kind: 'guarded-chain', code: snippet(source, object), token: path.node.computed ? '?.' : '?' };
}

/** `{ return; }` */
function emptyBody(source: ParsedSource, { node }: Path, operator: string): Proof | undefined {
  if (operator !== 'body' || node.type !== 'BlockStatement' || node.directives.length > 0) return undefined;
  const [only, more] = node.body;
  if (more || only?.type !== 'ReturnStatement' || only.argument) return undefined;
  return { kind: 'empty-body', code: textOf(source, only) };
}

/** Evaluating the expression runs no other code and changes nothing. */
export function isPure(wrapped: Node): boolean {
  const node = unwrap(wrapped);
  if (node.type === 'UnaryExpression')
    return ['!', 'typeof'].includes(node.operator) && isPure(node.argument);
  if (
    node.type === 'LogicalExpression' ||
    (node.type === 'BinaryExpression' && /^[!=]==$/.test(node.operator))
  )
    return isPure(node.left) && isPure(node.right);
  return /^(?:Identifier|ThisExpression|(?:Numeric|String|Null|Boolean)Literal)$/.test(node.type);
}
