import type { Identifier, Node } from '@babel/types';
import { textOf, type ParsedSource } from './parse';

const ITEM_KINDS: Partial<Record<Node['type'], string>> = {
  FunctionDeclaration: 'function',
  TSDeclareFunction: 'function',
  ClassDeclaration: 'class',
  TSInterfaceDeclaration: 'interface',
  TSTypeAliasDeclaration: 'type',
  TSEnumDeclaration: 'enum',
  TSModuleDeclaration: 'module',
};

export function namesDeclaredBy(source: ParsedSource, node: Node): [kind: string, name: string][] {
  if (node.type === 'VariableDeclaration') {
    return node.declarations.flatMap(({ id }) => boundBy(id)).map(({ name }) => [node.kind, name]);
  }
  const kind = ITEM_KINDS[node.type];
  return kind ? [[kind, 'id' in node && node.id ? textOf(source, node.id) : 'default']] : [];
}

/** `a` and `c` for `{ a, b: c = d }`. */
export function boundBy(pattern: Node | null): Identifier[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern];
    case 'ObjectPattern':
      return pattern.properties.flatMap(boundBy);
    case 'ArrayPattern':
      return pattern.elements.flatMap(boundBy);
    case 'ObjectProperty':
      return boundBy(pattern.value);
    case 'AssignmentPattern':
      return boundBy(pattern.left);
    case 'RestElement':
      return boundBy(pattern.argument);
    default:
      return [];
  }
}
