// Proves that earlier checks of a variable leave only one outcome for a later condition on it.
import type { Node } from '@babel/types';
import { isFunction, spanOf, unwrap, walk, withWrappers, type Path } from '../../syntax';
import { contains } from '../../text';
import { exitsEarly } from './same-code';

interface Check {
  test: Node;
  outcome: boolean;
}

/** With the literals that the checks name, these stand for every value that such checks can tell apart. */
const KINDS_OF_VALUE: unknown[] = [undefined, null, false, 0, 0n, NaN, '', {}];

/** The earlier checks that always give `condition` this outcome. Empty unless that is certain. */
export function decidingChecks(condition: Path, outcome: boolean): Node[] {
  const name = variableOf(condition.node);
  if (name === undefined) return [];
  const checks = checksBefore(condition)
    .flatMap(split)
    .filter(({ test }) => variableOf(test) === name);
  const tests = checks.map(({ test }) => test);
  if (checks.length === 0 || !staysTheSame(name, condition, tests)) return [];

  const possible = [...KINDS_OF_VALUE, ...[condition.node, ...tests].flatMap(literalsIn)].filter((value) =>
    checks.every((check) => evaluate(check.test, value) === check.outcome),
  );
  return possible.length > 0 && possible.every((value) => evaluate(condition.node, value) === outcome)
    ? tests
    : [];
}

/** Stops at the enclosing function, which may be called before the checks outside it have run. */
function checksBefore({ node, key, parent }: Path): Check[] {
  if (!parent || isFunction(parent.node)) return [];
  const owner = parent.node;
  const own: Check[] = [];
  if ((owner.type === 'IfStatement' || owner.type === 'ConditionalExpression') && key !== 'test')
    own.push({ test: owner.test, outcome: key === 'consequent' });
  if (owner.type === 'BlockStatement')
    for (const earlier of owner.body)
      if (spanOf(earlier).end <= spanOf(node).start && exitsEarly(earlier))
        own.push({ test: earlier.test, outcome: false });
  return [...checksBefore(parent), ...own];
}

/** Where `a || b` was false, so were `a` and `b`. */
function split({ test, outcome }: Check): Check[] {
  const node = unwrap(test);
  if (node.type !== 'LogicalExpression' || node.operator !== (outcome ? '&&' : '||'))
    return [{ test, outcome }];
  return [node.left, node.right].flatMap((side) => split({ test: side, outcome }));
}

/** The one variable of a condition that `evaluate` understands. */
function variableOf(wrapped: Node): string | undefined {
  const node = unwrap(wrapped);
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'UnaryExpression' && node.operator === '!') return variableOf(node.argument);
  if (node.type === 'LogicalExpression' && node.operator !== '??') {
    const name = variableOf(node.right);
    return variableOf(node.left) === name ? name : undefined;
  }
  if (node.type !== 'BinaryExpression') return undefined;
  const [left, literals] = [unwrap(node.left), literalsIn(node)];
  // Against anything but null, `==` converts, and so may run code.
  const compares = /^[!=]==$/.test(node.operator) || (/^[!=]=$/.test(node.operator) && literals[0] === null);
  return compares && literals.length === 1 && left.type === 'Identifier' ? left.name : undefined;
}

function literalsIn(wrapped: Node): unknown[] {
  const node = unwrap(wrapped);
  if (node.type === 'UnaryExpression') return literalsIn(node.argument);
  if (node.type === 'LogicalExpression') return [node.left, node.right].flatMap(literalsIn);
  if (node.type !== 'BinaryExpression') return [];
  const { right } = node;
  if (right.type === 'NullLiteral') return [null];
  const isPlain =
    right.type === 'StringLiteral' || right.type === 'NumericLiteral' || right.type === 'BooleanLiteral';
  return isPlain ? [right.value] : [];
}

function evaluate(wrapped: Node, value: unknown): boolean {
  const node = unwrap(wrapped);
  if (node.type === 'UnaryExpression') return !evaluate(node.argument, value);
  if (node.type === 'LogicalExpression') {
    const [left, right] = [evaluate(node.left, value), evaluate(node.right, value)];
    return node.operator === '&&' ? left && right : left || right;
  }
  if (node.type !== 'BinaryExpression') return Boolean(value);
  const isEqual = (node.operator.length === 2 ? (value ?? null) : value) === literalsIn(node)[0];
  return isEqual === node.operator.startsWith('=');
}

/** The name has one binding in its function, a parameter or a constant around all the checks, and is only read. */
function staysTheSame(name: string, condition: Path, tests: Node[]): boolean {
  let owner = condition;
  while (owner.parent && !isFunction(owner.node)) owner = owner.parent;
  const others: Path[] = [];
  let isReachableOtherwise = false;
  walk(owner.node, (path) => {
    const { node } = path;
    isReachableOtherwise ||=
      node.type === 'WithStatement' || (node.type === 'Identifier' && /^(?:arguments|eval)$/.test(node.name));
    if (node.type === 'Identifier' && node.name === name && !isRead(path)) others.push(path);
  });
  const [binding, another] = others;
  const scope = binding && scopeOf(binding);
  if (isReachableOtherwise || another || !scope) return false;
  return [condition.node, ...tests].every((test) => contains(spanOf(scope), spanOf(test)));
}

function scopeOf({ parent, key }: Path): Node | undefined {
  if (key === 'params') return parent?.node;
  if (key === 'left' && parent?.key === 'params') return parent.parent?.node;
  const declaration = key === 'id' ? parent?.parent : undefined;
  const isConstant = declaration?.node.type === 'VariableDeclaration' && declaration.node.kind === 'const';
  return isConstant ? declaration.parent?.node : undefined;
}

const READERS = new Set([
  'ArrayExpression',
  'AwaitExpression',
  'BinaryExpression',
  'CallExpression',
  'ConditionalExpression',
  'LogicalExpression',
  'MemberExpression',
  'NewExpression',
  'OptionalCallExpression',
  'OptionalMemberExpression',
  'UnaryExpression',
  'IfStatement',
  'ReturnStatement',
  'SwitchStatement',
  'ThrowStatement',
  'WhileStatement',
  'SpreadElement',
  'TemplateLiteral',
]);

function isRead(path: Path): boolean {
  const { parent, key } = withWrappers(path);
  return (
    READERS.has(parent?.node.type ?? '') ||
    key === 'init' ||
    key === 'right' ||
    (parent?.parent?.node.type === 'ObjectExpression' && parent.node.type === 'ObjectProperty')
  );
}
