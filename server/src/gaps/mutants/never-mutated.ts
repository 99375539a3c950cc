import type { Node } from '@babel/types';
import { textOf, type ParsedSource, type Path } from '../../syntax';
import { macrosIn } from './components/macros';
import { hoistedIn } from './hoisted';
import { inSourceTestsIn } from './in-source-tests';

export function isNeverMutated(path: Path, source: ParsedSource): boolean {
  const { node } = path;
  return (
    isTypeSyntax(node) ||
    isName(path) ||
    namesModule(node, source) ||
    inSourceTestsIn(source).has(node) ||
    hoistedIn(source).moved.has(node) ||
    macrosIn(source).whole.has(node) ||
    // Frameworks and compilers read a decorator's arguments as metadata.
    node.type === 'Decorator'
  );
}

const TYPESCRIPT_WITH_VALUES = new Set([
  'TSAsExpression',
  'TSSatisfiesExpression',
  'TSNonNullExpression',
  'TSTypeAssertion',
  'TSInstantiationExpression',
  'TSModuleDeclaration',
  'TSModuleBlock',
  'TSParameterProperty',
  'TSExportAssignment',
]);

/** `type On = true`, `declare const name = 'a'`, and enums, whose members compilers inline. */
function isTypeSyntax(node: Node): boolean {
  if ('declare' in node && node.declare) return true;
  return node.type.startsWith('TS') && !TYPESCRIPT_WITH_VALUES.has(node.type);
}

/** The `'a-b'` of `get 'a-b'() {}` or of `export { a as 'a-b' }`. */
function isName({ parent, key }: Path): boolean {
  if (key === 'key') return !(parent && 'computed' in parent.node && parent.node.computed);
  return key === 'specifiers';
}

/** `import('./a')`, `require('./a')`, `import.meta.glob('./*')`, `new URL('./a', import.meta.url)`: bundlers read these as text. */
function namesModule(node: Node, source: ParsedSource): boolean {
  if (node.type === 'ExportNamedDeclaration') return Boolean(node.source);
  if (node.type === 'NewExpression')
    return node.arguments.some((argument) => is(source, argument, /^import\.meta\.url$/));
  if (node.type === 'CallExpression')
    return is(source, node.callee, /^(?:require(?:\.resolve)?|import\.meta\.\w+)$/);
  return ['ImportDeclaration', 'ExportAllDeclaration', 'ImportExpression'].includes(node.type);
}

function is(source: ParsedSource, node: Node, pattern: RegExp): boolean {
  return pattern.test(textOf(source, node));
}
