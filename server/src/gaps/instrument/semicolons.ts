import type { Node } from '@babel/types';
import { spanOf, walk, type ParsedSource } from '../../syntax';

const ENDED_BY_SEMICOLON = new Set([
  'BreakStatement',
  'ClassAccessorProperty',
  'ClassPrivateProperty',
  'ClassProperty',
  'ContinueStatement',
  'DebuggerStatement',
  'Directive',
  'DoWhileStatement',
  'ExportAllDeclaration',
  'ExportDefaultDeclaration',
  'ExportNamedDeclaration',
  'ExpressionStatement',
  'ImportDeclaration',
  'ReturnStatement',
  'ThrowStatement',
  'TSCallSignatureDeclaration',
  'TSConstructSignatureDeclaration',
  'TSDeclareFunction',
  'TSDeclareMethod',
  'TSExportAssignment',
  'TSImportEqualsDeclaration',
  'TSIndexSignature',
  'TSMethodSignature',
  'TSPropertySignature',
  'TSTypeAliasDeclaration',
  'VariableDeclaration',
]);

/** The offsets of automatic semicolons. Once they are written out, an added `(` cannot continue the line before. */
export function impliedSemicolons(source: ParsedSource, root: Node): number[] {
  const offsets = new Set<number>();
  walk(root, ({ node, key }) => {
    const { end } = spanOf(node);
    const inLoopHead = key === 'init' || key === 'left';
    const closed = /[;,]/.test(source.text.charAt(end - 1));
    if (ENDED_BY_SEMICOLON.has(node.type) && !inLoopHead && !closed && !exportsDeclaration(node))
      offsets.add(end);
  });
  return [...offsets];
}

/** `export function f() {}`: whether it needs a semicolon is up to the declaration. */
function exportsDeclaration(node: Node): boolean {
  return 'declaration' in node && /Declaration$|^TSDeclare/.test(node.declaration?.type ?? '');
}
