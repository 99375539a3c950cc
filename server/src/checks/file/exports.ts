import type { Node } from '@babel/types';
import { isFunction, namesDeclaredBy, spanOf, textOf, unwrap, type ParsedSource } from '../../syntax';
import type { Span } from '../../text';
import { unformatted } from './similarity';

interface Export {
  /** For `export * from`, a `*` and the specifier. */
  name: string;
  /** The first line of where it is first exported. */
  span: Span;
  /** What an importer sees of it: its declarations, without bodies and values. */
  signature: string;
}

/** Each name once, however many overloads or merged declarations it has. */
export function exportsOf(source: ParsedSource): Export[] {
  const signatures = new Map<string, string>();
  for (const statement of source.program.body) {
    const declaration = 'declaration' in statement ? statement.declaration : statement;
    for (const [, name] of declaration ? namesDeclaredBy(source, declaration) : [])
      signatures.set(name, (signatures.get(name) ?? '') + unformatted(signatureOf(source, declaration)));
    if (declaration?.type === 'ArrowFunctionExpression')
      signatures.set('default', unformatted(signatureOf(source, declaration)));
  }
  const found = new Map<string, Export>();
  for (const { name, local, node } of source.program.body.flatMap((one) => exportedBy(source, one))) {
    if (!found.has(name))
      found.set(name, { name, span: firstLineOf(source, node), signature: signatures.get(local) ?? '' });
  }
  return [...found.values()];
}

export function onlyReExports({ program: { body } }: ParsedSource): boolean {
  return body.every(
    (statement) =>
      statement.type === 'ImportDeclaration' ||
      statement.type === 'ExportAllDeclaration' ||
      (statement.type === 'ExportNamedDeclaration' && !statement.declaration) ||
      (statement.type === 'ExportDefaultDeclaration' && statement.declaration.type === 'Identifier'),
  );
}

function firstLineOf({ text }: ParsedSource, node: Node): Span {
  const { start, end } = spanOf(node);
  const lineEnd = text.indexOf('\n', start);
  return { start, end: lineEnd === -1 ? end : Math.min(end, lineEnd) };
}

function exportedBy(source: ParsedSource, statement: Node): { name: string; local: string; node: Node }[] {
  const own = (name: string, node = statement): ReturnType<typeof exportedBy> => [
    { name, local: name, node },
  ];
  if (statement.type === 'ExportAllDeclaration') return own(`* ${statement.source.value}`);
  if (statement.type === 'ExportDefaultDeclaration') {
    const { declaration } = statement;
    const local =
      declaration.type === 'Identifier' ? declaration.name : namesDeclaredBy(source, declaration)[0]?.[1];
    return [{ name: 'default', local: local ?? 'default', node: statement }];
  }
  if (statement.type === 'ExportNamedDeclaration') {
    if (statement.declaration)
      return namesDeclaredBy(source, statement.declaration).flatMap(([, name]) => own(name));
    return statement.specifiers.map((node) => ({
      name: node.exported.type === 'Identifier' ? node.exported.name : node.exported.value,
      local: node.type === 'ExportSpecifier' && !statement.source ? node.local.name : '',
      node,
    }));
  }
  const assigned = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
  if (assigned?.type !== 'AssignmentExpression') return [];
  const [target, name] = /^(?:module\.)?exports(?:\.([\w$]+))?$/.exec(textOf(source, assigned.left)) ?? [];
  if (!target) return [];
  if (name || assigned.right.type !== 'ObjectExpression') return own(name ?? 'default');
  return assigned.right.properties.flatMap((node) =>
    'key' in node ? own(textOf(source, node.key), node) : [],
  );
}

function signatureOf(source: ParsedSource, node: Node | null | undefined): string {
  const upTo = (part: Node | null | undefined): string =>
    node ? source.text.slice(spanOf(node).start, part ? spanOf(part).start : spanOf(node).end) : '';
  if (!node) return '';
  if (isFunction(node)) return upTo(node.body);
  if (node.type === 'VariableDeclaration')
    return node.declarations.map((one) => signatureOf(source, one)).join();
  if (node.type === 'VariableDeclarator' || node.type === 'ClassProperty') {
    const value = node.type === 'ClassProperty' ? node.value : node.init;
    return upTo(value) + (value && isFunction(unwrap(value)) ? signatureOf(source, unwrap(value)) : '');
  }
  if (node.type !== 'ClassDeclaration') return upTo(undefined);
  return [
    upTo(node.body),
    ...node.body.body.filter(isPublic).map((member) => signatureOf(source, member)),
  ].join();
}

export function isPublic(member: Node): boolean {
  if (member.type === 'StaticBlock' || ('key' in member && member.key.type === 'PrivateName')) return false;
  return !('accessibility' in member && member.accessibility === 'private');
}
