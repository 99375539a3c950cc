// Runs on the syntax thread.
import type { CallExpression, Node } from '@babel/types';
import { parseSource, spanOf, unwrap, walk, type Path } from '../syntax';
import { contains, type Position } from '../text';

interface SidesRequest {
  file: string;
  text: string;
  /** Any position inside the assertion. */
  position: Position;
  /** The functions and methods of the mutated file. */
  names: string[];
}

/** For both sides of an assertion, whether it is the result of calling one of `names`. */
export function sidesCalling({ file, text, position, names }: SidesRequest): boolean[] {
  const source = parseSource(file, text);
  const offset = source.lines.offsetAt(position);
  let sides: boolean[] = [];
  walk(source.program, (path) => {
    if (!contains(spanOf(path.node), { start: offset, end: offset })) return false;
    const found = path.node.type === 'CallExpression' ? sidesOf(path.node) : [];
    if (found.length === 2) sides = found.map((side) => isResult(side, path, names));
    return true;
  });
  return sides;
}

/** `expect(a).not.toBe(b)`, or `assert.equal(a, b)`. */
function sidesOf({ callee, arguments: given }: CallExpression): Node[] {
  let head = callee;
  while (head.type === 'MemberExpression') head = head.object;
  if (head.type === 'CallExpression') return [...head.arguments.slice(0, 1), ...given.slice(0, 1)];
  return /assert|equal/i.test(nameOf(head) + nameOf(callee)) ? given.slice(0, 2) : [];
}

function isResult(wrapped: Node, at: Path, names: string[], depth = 0): boolean {
  const node = unwrap(wrapped);
  const follows = (next: Node | null | undefined): boolean =>
    !!next && depth < 12 && isResult(next, at, names, depth + 1);
  switch (node.type) {
    case 'CallExpression':
      return names.includes(nameOf(node.callee)) || follows(node.callee) || node.arguments.some(follows);
    case 'MemberExpression':
      return follows(node.object);
    case 'AwaitExpression':
      return follows(node.argument);
    case 'BinaryExpression':
      return follows(node.left) || follows(node.right);
    case 'Identifier':
      return follows(initialValueOf(node.name, at));
    default:
      return false;
  }
}

function nameOf(callee: Node): string {
  const name = callee.type === 'MemberExpression' ? callee.property : callee;
  return name.type === 'Identifier' ? name.name : '';
}

function initialValueOf(name: string, { node, parent }: Path): Node | null | undefined {
  const statements = node.type === 'BlockStatement' || node.type === 'Program' ? node.body : [];
  const declarator = statements
    .flatMap((statement) => (statement.type === 'VariableDeclaration' ? statement.declarations : []))
    .find(({ id }) => id.type === 'Identifier' && id.name === name);
  return declarator ? declarator.init : parent && initialValueOf(name, parent);
}
