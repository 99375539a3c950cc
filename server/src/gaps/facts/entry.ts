import type { Node } from '@babel/types';
import { callableAt, outline, spanOf, walk, type ParsedSource } from '../../syntax';
import { partsOf } from '../symbols';

/** Maps a function to the one that a test can call to run it: the function itself, or its nearest exported caller. */
export function entryFinder(source: ParsedSource): (symbol: string) => string | undefined {
  const callables = outline(source);
  const exported = new Set(source.program.body.flatMap(exportedBy));
  const aliases = new Map(source.program.body.flatMap(aliasesIn));
  const hidden = new Set<string>();
  const users = new Map<string, Set<string>>();
  const namedOutside = new Set(['module', 'exports']);
  let isCommonJs = false;
  walk(source.program, ({ node, parent }) => {
    isCommonJs ||=
      node.type === 'TSExportAssignment' || (node.type === 'Identifier' && node.name === 'exports');
    const isPrivate =
      node.type === 'ClassPrivateMethod' ||
      (node.type === 'ClassMethod' && (node.accessibility ?? 'public') !== 'public');
    if (node.type !== 'Identifier' && !isPrivate) return;
    const user = callableAt(callables, spanOf(node))?.name;
    if (user === undefined) {
      if (node.type === 'Identifier') namedOutside.add(node.name);
    } else if (node.type !== 'Identifier') hidden.add(user);
    else {
      const name = parent?.node.type === 'PrivateName' ? `#${node.name}` : node.name;
      users.set(name, (users.get(name) ?? new Set()).add(user));
    }
  });
  // Every form of CommonJS export names the function at the top level. In a script, every function is reachable.
  const offered = exported.size > 0 ? exported : isCommonJs ? namedOutside : undefined;
  const isOffered = (symbol: string): boolean =>
    !hidden.has(symbol) && (offered?.has(partsOf(symbol)[0] ?? '') ?? true);

  return (symbol) => {
    const nearestFirst = new Set([symbol]);
    for (const name of nearestFirst) {
      const [first = '', ...members] = partsOf(name);
      if (name === '' || isOffered(name))
        return [aliases.get(first) ?? first, ...members].join('.') || undefined;
      const own = partsOf(name).findLast((part) => part !== 'constructor') ?? '';
      for (const user of users.get(own) ?? []) nearestFirst.add(user);
    }
    return partsOf(symbol).join('.');
  };
}

function exportedBy(node: Node): string[] {
  if (node.type === 'ExportDefaultDeclaration') return ['default', ...namesIn(node.declaration)];
  if (node.type !== 'ExportNamedDeclaration') return [];
  return [...node.specifiers, node.declaration].flatMap((part) => (part ? namesIn(part) : []));
}

/** `export { inner as outer }` */
function aliasesIn(node: Node): [local: string, exported: string][] {
  if (node.type !== 'ExportNamedDeclaration' || node.source) return [];
  return node.specifiers.flatMap((specifier): [string, string][] => {
    const [name = 'default'] = namesIn(specifier.exported);
    return name === 'default' ? [] : namesIn(specifier).map((local) => [local, name]);
  });
}

function namesIn(node: Node): string[] {
  if (node.type === 'Identifier') return [node.name];
  if (node.type === 'ExportSpecifier') return [node.local.name];
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(namesIn);
  return 'id' in node && node.id ? namesIn(node.id) : [];
}
