import type { Node } from '@babel/types';
import { textOf, unwrap, withWrappers, type ParsedSource, type Path } from '../../syntax';
import type { Mutant } from '../model';
import { quoted } from '../mutants/change';
import { branchesOf, isIf, isSameCode } from './same-code';
import { decidingChecks } from './deciding-checks';

/** Why no input can tell a mutant from the original, and the edit that leaves no such mutant. */
export interface Proof {
  because: string;
  edit: string;
}

type Prover = (source: ParsedSource, path: Path, operator: string, replacement: string) => Proof | undefined;

// Each holds for every value. None relies on a type, and none lets a getter, a `valueOf` or a call run differently.
const PROVERS: Prover[] = [
  repeatedOperand,
  sameBranches,
  decidedCondition,
  neutralNumber,
  guardedChain,
  emptyBody,
];

export function proofOfSameness(
  source: ParsedSource,
  path: Path,
  { operator, replacement }: Mutant,
): Proof | undefined {
  return PROVERS.map((prove) => prove(source, path, operator, replacement)).find(Boolean);
}

/** `a && a` */
function repeatedOperand(source: ParsedSource, { node }: Path, operator: string): Proof | undefined {
  if (operator !== 'logical' || node.type !== 'LogicalExpression') return undefined;
  if (!isPure(node.left) || !isSameCode(source, node.left, node.right)) return undefined;
  const operand = quoted(source, unwrap(node.left));
  return { because: `both operands are ${operand}`, edit: `remove the second ${operand}` };
}

/** `a ? x : x`, or `if (a) return x; return x;` */
function sameBranches(source: ParsedSource, path: Path, operator: string): Proof | undefined {
  if (!['condition', 'equality', 'logical', 'unary', 'boolean', 'string'].includes(operator))
    return undefined;
  let test = path;
  while (test.key !== 'test' && test.parent && isPure(test.parent.node)) test = test.parent;
  const { parent } = test;
  if (test.key !== 'test' || !parent || !isPure(test.node)) return undefined;
  const { node } = parent;
  if (node.type !== 'ConditionalExpression' && !isIf(parent)) return undefined;
  const [first = [], second = []] = isIf(parent)
    ? branchesOf(parent)
    : node.type === 'ConditionalExpression'
      ? [[node.consequent], [node.alternate]]
      : [];
  // A declaration in a branch could give a name there another meaning.
  const same =
    first.length === second.length &&
    first.every(
      (one, at) => !one.type.endsWith('Declaration') && isSameCode(source, one, second[at] ?? node),
    );
  if (!same) return undefined;
  return { because: 'both branches do the same', edit: `remove the check of ${quoted(source, test.node)}` };
}

/** The second check of `if (!a) return; if (a === '') …` */
function decidedCondition(
  source: ParsedSource,
  path: Path,
  operator: string,
  replacement: string,
): Proof | undefined {
  if (operator !== 'condition') return undefined;
  const outcome = replacement.includes('true');
  const checks = decidingChecks(path, outcome).map((check) => quoted(source, check));
  if (checks.length === 0) return undefined;
  const condition = quoted(source, path.node);
  return {
    because: `${condition} is always ${outcome} after the check of ${checks.join(' and ')}`,
    edit: `remove the check of ${condition}, and the branch that it never takes`,
  };
}

const NEUTRAL: Record<string, number> = { '*': 1, '/': 1, '**': 1, '<<': 0, '>>': 0 };

/** `a * 1` and `a / 1`. Not `a + 0` and `a - 0`, which a string or `-0` tells apart. */
function neutralNumber(source: ParsedSource, { node }: Path, operator: string): Proof | undefined {
  const isSwap = operator === 'arithmetic' || operator === 'assignment';
  if (!isSwap || (node.type !== 'BinaryExpression' && node.type !== 'AssignmentExpression')) return undefined;
  const right = unwrap(node.right);
  if (/^[*/]=?$/.test(node.operator) && textOf(source, right) === '-1')
    return {
      because: 'to multiply and to divide by `-1` is the same',
      edit: `write it as a minus before ${quoted(source, node.left)}`,
    };
  if (right.type !== 'NumericLiteral' || right.value !== NEUTRAL[node.operator.replace(/=$/, '')])
    return undefined;
  const idle = `\`${node.operator} ${right.value}\``;
  const conversion = right.value === 1 ? 'a number' : 'an integer';
  return {
    because: `${idle} does nothing but make ${quoted(source, node.left)} ${conversion}, as the mutant does`,
    edit: `remove ${idle}, or convert the value by name`,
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
  const name = quoted(source, object);
  return {
    because: `${name} has just been found truthy`,
    edit: `remove the \`${path.node.computed ? '?.' : '?'}\` after ${name}`,
  };
}

/** `{ return; }` */
function emptyBody(source: ParsedSource, { node }: Path, operator: string): Proof | undefined {
  if (operator !== 'body' || node.type !== 'BlockStatement' || node.directives.length > 0) return undefined;
  const [only, more] = node.body;
  if (more || only?.type !== 'ReturnStatement' || only.argument) return undefined;
  return { because: 'the body does nothing', edit: `remove its \`${textOf(source, only)}\`` };
}

/** Evaluating it runs no code and changes nothing, so it has the same value twice in a row. */
function isPure(wrapped: Node): boolean {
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
