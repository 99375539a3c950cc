import type { Node, Program } from '@babel/types';
import { unwrap } from '../../../syntax';
import { keyName } from './names';

/** One name that a file takes from a module, with `import` or `require`. */
export interface Import {
  local: string;
  /** The export's name, `default`, or `*` for the module itself. */
  imported: string;
  specifier: string;
  isType: boolean;
  statement: Node;
  /** The part of the statement that binds the name. */
  node: Node;
}

export function importsOf({ body }: Program): Import[] {
  return body.flatMap((statement): Import[] => {
    if (statement.type === 'ImportDeclaration')
      return statement.specifiers.map((node) => ({
        local: node.local.name,
        imported:
          node.type === 'ImportSpecifier'
            ? nameOf(node.imported)
            : node.type === 'ImportDefaultSpecifier'
              ? 'default'
              : '*',
        specifier: statement.source.value,
        isType: statement.importKind === 'type' || ('importKind' in node && node.importKind === 'type'),
        statement,
        node,
      }));
    if (statement.type !== 'VariableDeclaration') return [];
    return statement.declarations.flatMap(({ id, init }) =>
      required(id, init).map((own) => ({ ...own, isType: false, statement })),
    );
  });
}

export function nameOf(node: Node): string {
  return node.type === 'Identifier' ? node.name : node.type === 'StringLiteral' ? node.value : '';
}

function required(id: Node, init: Node | null | undefined): Omit<Import, 'isType' | 'statement'>[] {
  const member = init?.type === 'MemberExpression' && !init.computed ? init : undefined;
  const specifier = requiredBy(member?.object ?? init);
  if (specifier === undefined) return [];
  if (id.type === 'Identifier')
    return [{ local: id.name, imported: member ? nameOf(member.property) : '*', specifier, node: id }];
  if (id.type !== 'ObjectPattern' || member) return [];
  return id.properties.flatMap((node) => {
    const imported = keyName(node);
    return imported !== undefined && node.type === 'ObjectProperty' && node.value.type === 'Identifier'
      ? { local: node.value.name, imported, specifier, node }
      : [];
  });
}

export function requiredBy(expression: Node | null | undefined): string | undefined {
  const node = expression && unwrap(expression);
  if (node?.type !== 'CallExpression' || nameOf(node.callee) !== 'require') return undefined;
  return node.arguments[0]?.type === 'StringLiteral' ? node.arguments[0].value : undefined;
}
