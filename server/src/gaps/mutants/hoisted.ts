// Jest and vitest move calls such as `jest.mock('./a')` above the imports. They recognise those calls by their syntax, and
// move them out of any switch around them, so the calls cannot be mutated.
import type { Node } from '@babel/types';
import { unwrap, walk, type ParsedSource, type Path } from '../../syntax';
import { oncePerSource } from './once-per-source';

interface Hoisted {
  /** The calls, and the constants that babel-jest moves with them. */
  moved: Set<Node>;
  /** The ancestors of the moved nodes. */
  around: Set<Node>;
}

const METHODS = /\b(?:mock|unmock|deepUnmock|enableAutomock|disableAutomock|hoisted)\b/;
const MOCK_OBJECTS = ['jest', 'vi', 'vitest'];

export const hoistedIn = oncePerSource((source: ParsedSource): Hoisted => {
  const hoisted: Hoisted = { moved: new Set(), around: new Set() };
  if (!METHODS.test(source.text)) return hoisted;
  const add = ({ node, parent }: Path): void => {
    hoisted.moved.add(node);
    for (let above = parent; above; above = above.parent) hoisted.around.add(above.node);
  };

  const owners = mockObjectsIn(source);
  const usedByJest = new Set<string>();
  const declarators: { name: string; path: Path }[] = [];
  walk(source.program, (path) => {
    const { node } = path;
    if (node.type === 'VariableDeclarator' && node.id.type === 'Identifier')
      declarators.push({ name: node.id.name, path });
    const owner = owners.get(mockObjectOf(node) ?? '');
    if (!owner) return true;
    add(path);
    if (owner === 'jest') for (const name of variablesIn(node)) usedByJest.add(name);
    return false;
  });
  // A factory may use a constant only if Babel can tell that it is pure, or its name starts with `mock`.
  for (const { name, path } of declarators) if (usedByJest.has(name) && !/^mock/i.test(name)) add(path);
  return hoisted;
});

/** Maps the file's local names for `jest` and `vi` to those standard names. */
function mockObjectsIn({ program }: ParsedSource): Map<string, string> {
  const owners = new Map(MOCK_OBJECTS.map((name) => [name, name]));
  for (const statement of program.body) {
    for (const specifier of statement.type === 'ImportDeclaration' ? statement.specifiers : []) {
      const imported = specifier.type === 'ImportSpecifier' ? nameOf(specifier.imported) : undefined;
      if (imported && MOCK_OBJECTS.includes(imported)) owners.set(specifier.local.name, imported);
    }
  }
  return owners;
}

/** The `jest` of `jest.mock(…)`, of `globals.jest.mock(…)` and of `jest.mock(…).resetModules()`. */
function mockObjectOf(node: Node): string | undefined {
  let isHoisted = false;
  let object = node;
  while (object.type === 'CallExpression' && object.callee.type === 'MemberExpression') {
    isHoisted ||= METHODS.test(nameOf(object.callee) ?? '');
    object = unwrap(object.callee.object);
  }
  return isHoisted ? nameOf(object) : undefined;
}

function nameOf(node: Node): string | undefined {
  if (node.type === 'MemberExpression') return node.computed ? undefined : nameOf(node.property);
  return node.type === 'Identifier' ? node.name : undefined;
}

function variablesIn(root: Node): string[] {
  const names: string[] = [];
  walk(root, ({ node, parent, key }) => {
    const isComputed = parent !== undefined && 'computed' in parent.node && parent.node.computed;
    if (node.type === 'Identifier' && (isComputed || (key !== 'key' && key !== 'property')))
      names.push(node.name);
  });
  return names;
}
