// Vitest sets `import.meta.vitest` only in the file that it is running as a test.
import type { BinaryExpression, Node, VariableDeclarator } from '@babel/types';
import { boundBy, isFunction, unwrap, walk, type ParsedSource, type Path } from '../../syntax';
import { oncePerSource } from './once-per-source';
import { scopeOf } from './scopes';

/** The truthiness of an expression that implies that the file runs as a test. Undefined if neither value does. */
type ValueInTests = boolean | undefined;

type Lookup = (name: string) => ValueInTests;

/** The uses of `import.meta.vitest` and of variables made from it, and the code that runs only where it is set. */
export const inSourceTestsIn = oncePerSource((source: ParsedSource): Set<Node> => {
  const tests = new Set<Node>();
  if (!source.text.includes('import.meta') || !source.text.includes('vitest')) return tests;
  // By name, and then by the scope that declares the variable.
  const variables = new Map<string, Map<Node | undefined, boolean>>();

  walk(source.program, (path) => {
    const { node } = path;
    if (tests.has(node)) return false;
    const lookup: Lookup = (name) => variables.get(name)?.get(scopeOf(path, name)?.node);
    if (node.type === 'IfStatement' || node.type === 'ConditionalExpression') {
      const truth = valueInTests(node.test, lookup);
      for (const branch of truth === undefined ? [] : branchFor(path, truth)) tests.add(branch);
      return true;
    }
    const value = node.type === 'VariableDeclarator' ? valueOf(node) : node;
    const truth = value && valueInTests(value, lookup);
    if (truth === undefined) return true;
    for (const { name } of node.type === 'VariableDeclarator' ? boundBy(node.id) : [])
      variables.set(name, (variables.get(name) ?? new Map()).set(scopeOf(path, name)?.node, truth));
    tests.add(node);
    return false;
  });
  return tests;
});

/** What runs only where the condition of an `if` or a ternary is `outcome`. */
function branchFor({ node, parent }: Path, outcome: boolean): Node[] {
  if (node.type !== 'IfStatement' && node.type !== 'ConditionalExpression') return [];
  if (outcome) return [node.consequent];
  if (node.alternate) return [node.alternate];
  // After `if (!import.meta.vitest) return;`. A function declared there can be called from before it.
  const last = node.consequent.type === 'BlockStatement' ? node.consequent.body.at(-1) : node.consequent;
  const siblings: Node[] = parent?.node.type === 'BlockStatement' ? parent.node.body : [];
  return last?.type === 'ReturnStatement'
    ? siblings.slice(siblings.indexOf(node) + 1).filter((sibling) => !isFunction(sibling))
    : [];
}

/** Without the fallback of `const { it } = import.meta.vitest ?? {}`. */
function valueOf({ init }: VariableDeclarator): Node | undefined {
  const value = init ? unwrap(init) : undefined;
  const hasFallback = value?.type === 'LogicalExpression' && unwrap(value.right).type === 'ObjectExpression';
  return hasFallback ? value.left : value;
}

/** More than any hand-written condition needs. It keeps a generated chain from overflowing the stack. */
const MAX_DEPTH = 32;

function valueInTests(wrapped: Node, lookup: Lookup, depth = 0): ValueInTests {
  if (depth > MAX_DEPTH) return undefined;
  const of = (inner: Node): ValueInTests => valueInTests(inner, lookup, depth + 1);
  const node = unwrap(wrapped);
  switch (node.type) {
    case 'Identifier':
      return lookup(node.name);
    case 'MemberExpression':
    case 'OptionalMemberExpression':
      return (
        (unwrap(node.object).type === 'MetaProperty' && isNamed(node.property, 'vitest')) || of(node.object)
      );
    case 'CallExpression':
    case 'OptionalCallExpression':
      return of((isNamed(node.callee, 'Boolean') && node.arguments[0]) || node.callee);
    case 'UnaryExpression':
      return node.operator === '!' ? opposite(of(node.argument)) : undefined;
    case 'BinaryExpression':
      return comparisonInTests(node, of);
    case 'LogicalExpression': {
      // One side is enough for `a && b` to be falsy, and for `a || b` to be truthy.
      const decisive = node.operator === '&&';
      const [left, right] = [of(node.left), of(node.right)];
      if (node.operator !== '??' && (left === decisive || right === decisive)) return decisive;
      return left === right ? left : undefined;
    }
    default:
      return undefined;
  }
}

/** `a != null`, `undefined === a`, `typeof a !== 'undefined'`, `typeof a === 'object'`. */
function comparisonInTests(
  { operator, left, right }: BinaryExpression,
  of: (node: Node) => ValueInTests,
): ValueInTests {
  if (!/^[!=]==?$/.test(operator)) return undefined;
  for (const [subject, other] of [
    [left, right],
    [right, left],
  ] as const) {
    const truth = of(
      subject.type === 'UnaryExpression' && subject.operator === 'typeof' ? subject.argument : subject,
    );
    if (truth !== undefined) return operator.startsWith('!') === isNothing(other) ? truth : !truth;
  }
  return undefined;
}

function isNothing(node: Node): boolean {
  if (node.type === 'StringLiteral') return node.value === 'undefined';
  if (node.type === 'BooleanLiteral') return !node.value;
  if (node.type === 'UnaryExpression') return node.operator === 'void';
  return node.type === 'NullLiteral' || isNamed(node, 'undefined');
}

function opposite(truth: ValueInTests): ValueInTests {
  return truth === undefined ? undefined : !truth;
}

function isNamed(node: Node, name: string): boolean {
  return node.type === 'Identifier' && node.name === name;
}
