// `>` and `>=` differ only where the operands are equal. If both branches then give the same value, they never differ.
import type { IfStatement, Node } from '@babel/types';
import { spanOf, textOf, unwrap, withWrappers, type ParsedSource, type Path } from '../../../syntax';
import { snippet } from '../../mutants/change';
import { isIf } from '../same-code';
import { bindingOf } from '../values/bindings';
import { areAll, isMinusZero, type Values } from '../values/value';
import { typedValues } from '../values/value-finder';
import type { Prover } from './equivalence';

/** A number, or the unknown value that both operands have. */
type Result = number | 'operand';

/** The value of each operand, by its text. */
type Operands = Map<string, Result>;

export const sameAtBoundary: Prover = (source, { mutant, path, differsWhen }) => {
  const { node } = path;
  const { parent: choice, key } = withWrappers(path);
  const isBoundary = mutant.operator === 'comparison' && differsWhen?.length === 1;
  if (!isBoundary || node.type !== 'BinaryExpression' || key !== 'test' || !choice) return undefined;
  const [left, right] = [unwrap(node.left), unwrap(node.right)];
  const cases = equalCases(source, left, right);
  const agree = (operands: Operands): boolean => {
    const [first, second] = resultsOf(new Evaluation(source, operands), choice);
    return first !== undefined && Object.is(first, second);
  };
  return cases.length > 0 && cases.every(agree)
    ? { kind: 'boundary', code: snippet(source, left), other: snippet(source, right) }
    : undefined;
};

/** Each way in which the operands can be equal. `0` equals `-0`, and a test can tell the two apart. */
function equalCases(source: ParsedSource, ...sides: [Node, Node]): Operands[] {
  const finder = typedValues(source);
  if (!sides.every((side) => finder.isPure(side))) return [];
  const [left, right] = sides.map((side) => finder.of(side));
  const caseOf = (a: Result, b: Result): Operands =>
    new Map([
      [textOf(source, sides[0]), a],
      [textOf(source, sides[1]), b],
    ]);
  if (areAll(left, 'string') && areAll(right, 'string')) return [caseOf('operand', 'operand')];
  if (!areAll(left, 'number') || !areAll(right, 'number')) return [];

  const zerosOf = (values: Values): number[] => (values?.some(isMinusZero) ? [0, -0] : [0]);
  const zeros = zerosOf(left).flatMap((a) => zerosOf(right).map((b) => caseOf(a, b)));
  const bound = onlyNumber(left) ?? onlyNumber(right);
  if (bound === undefined) return [caseOf('operand', 'operand'), ...zeros];
  return bound === 0 ? zeros : [caseOf(bound, bound)];
}

function onlyNumber(values: Values): number | undefined {
  const [value, other] = values ?? [];
  return value?.kind === 'exact' && typeof value.is === 'number' && !other ? value.is : undefined;
}

/** What comes of each branch: of a ternary, of two ways to return, or of `if (x > max) max = x`. */
function resultsOf(evaluation: Evaluation, choice: Path): (Result | undefined)[] {
  const { node } = choice;
  if (node.type === 'ConditionalExpression')
    return [evaluation.of(node.consequent), evaluation.of(node.alternate)];
  if (!isIf(choice)) return [];
  const { consequent, alternate } = choice.node;
  const [only, more] = consequent.type === 'BlockStatement' ? consequent.body : [consequent];
  const change = only?.type === 'ExpressionStatement' && !more && !alternate ? only.expression : undefined;
  if (change?.type === 'AssignmentExpression')
    return change.operator === '=' && evaluation.isVariable(change.left)
      ? [evaluation.of(change.right), evaluation.of(change.left)]
      : [];
  const rest = statementsAfter(choice);
  return [
    evaluation.returnedBy([consequent, ...rest]),
    evaluation.returnedBy(alternate ? [alternate, ...rest] : rest),
  ];
}

function statementsAfter({ node, parent }: Path<IfStatement>): Node[] {
  const siblings = parent?.node.type === 'BlockStatement' ? parent.node.body : [];
  return siblings.filter((sibling) => spanOf(sibling).start >= spanOf(node).end);
}

const ARITHMETIC: Partial<Record<string, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

const ORDERS: Partial<Record<string, (a: number, b: number) => boolean>> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** Evaluates code that is only arithmetic on the operands and on constants. Any other code gives undefined. */
class Evaluation {
  constructor(
    private readonly source: ParsedSource,
    private readonly operands: Operands,
  ) {}

  isVariable(node: Node): boolean {
    const statement = bindingOf(this.source, node)?.declaration.parent?.parent?.node;
    const isConstant = statement?.type === 'VariableDeclaration' && statement.kind === 'const';
    return statement !== undefined && !isConstant;
  }

  of(wrapped: Node): Result | undefined {
    const node = unwrap(wrapped);
    const operand = this.operands.get(textOf(this.source, node));
    if (operand !== undefined) return operand;
    if (node.type === 'BinaryExpression')
      return this.applied(ARITHMETIC[node.operator], node.left, node.right);
    if (node.type === 'UnaryExpression' && node.operator === '-')
      return this.applied((value) => -value, node.argument, node.argument);
    if (node.type === 'ConditionalExpression') {
      const outcome = this.outcomeOf(node.test);
      return outcome === undefined ? undefined : this.of(outcome ? node.consequent : node.alternate);
    }
    const isConstant = node.type === 'Identifier' || node.type === 'NumericLiteral';
    return isConstant ? onlyNumber(typedValues(this.source).of(node)) : undefined;
  }

  returnedBy([first, ...rest]: Node[]): Result | undefined {
    if (first?.type === 'ReturnStatement') return first.argument ? this.of(first.argument) : undefined;
    // A declaration, even after the `return`, could give an operand's name another meaning.
    if (first?.type === 'BlockStatement')
      return first.body.some(({ type }) => type.endsWith('Declaration'))
        ? undefined
        : this.returnedBy([...first.body, ...rest]);
    const outcome = first?.type === 'IfStatement' ? this.outcomeOf(first.test) : undefined;
    if (first?.type !== 'IfStatement' || outcome === undefined) return undefined;
    const branch = outcome ? first.consequent : first.alternate;
    return this.returnedBy(branch ? [branch, ...rest] : rest);
  }

  private outcomeOf(wrapped: Node): boolean | undefined {
    const node = unwrap(wrapped);
    return node.type === 'BinaryExpression'
      ? this.applied(ORDERS[node.operator], node.left, node.right)
      : undefined;
  }

  private applied<Answer>(
    operate: ((a: number, b: number) => Answer) | undefined,
    left: Node,
    right: Node,
  ): Answer | undefined {
    const a = this.of(left);
    const b = typeof a === 'number' && right !== left ? this.of(right) : a;
    return typeof a === 'number' && typeof b === 'number' ? operate?.(a, b) : undefined;
  }
}
