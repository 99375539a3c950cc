import type { Node } from '@babel/types';
import {
  callableAt,
  isFunction,
  isInInstance,
  outline,
  spanOf,
  walk,
  type ParsedSource,
  type Path,
} from '../../syntax';
import { partsOf } from '../symbols';
import { bindingOf } from './values/bindings';

/** Maps a function to the one that a test can call to run it: the function itself, or its nearest exported caller. */
export function entryFinder(source: ParsedSource): (symbol: string) => string | undefined {
  const callables = outline(source);
  const exported = new Set(source.program.body.flatMap(exportedBy));
  const aliases = new Map(source.program.body.flatMap(aliasesIn));
  const hidden = new Set<string>();
  const users = new Map<string, Set<string>>();
  const namedOutside = new Set(['module', 'exports']);
  let isCommonJs = false;
  walk(source.program, (path) => {
    const { node, parent } = path;
    isCommonJs ||=
      node.type === 'TSExportAssignment' || (node.type === 'Identifier' && node.name === 'exports');
    const isPrivate =
      node.type === 'ClassPrivateMethod' ||
      (node.type === 'ClassMethod' && (node.accessibility ?? 'public') !== 'public');
    if (node.type !== 'Identifier' && !isPrivate) return;
    const user = callableAt(callables, spanOf(node))?.name;
    if (user === undefined) {
      if (node.type !== 'Identifier') return;
      namedOutside.add(node.name);
      // `export const run = withRetry(helper)`
      const [holder] = namesIn(topLevelDeclarationOf(path) ?? source.program);
      if (holder !== undefined) users.set(node.name, (users.get(node.name) ?? new Set()).add(holder));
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

/** Whether a test runs the code by rendering its component, as it cannot import the code's `entry`. */
export function isRendered(source: ParsedSource, path: Path, entry: string | undefined): boolean {
  if (!source.component) return false;
  for (let at: Path | undefined = path; at; at = at.parent)
    if (at.node.type === 'ExportDefaultDeclaration') return true;
  if (isInInstance(source, path.node)) return true;
  const offered = source.program.body
    .filter((node) => node.type === 'ExportNamedDeclaration' && !isInInstance(source, node))
    .flatMap((node) => [...exportedBy(node), ...aliasesIn(node).map(([, name]) => name)]);
  return entry !== undefined && !offered.includes(partsOf(entry)[0] ?? '');
}

/** Whether the code is in a top-level function that nothing can call. */
export function isInUnusedFunction(source: ParsedSource, path: Path): boolean {
  const node = topLevelDeclarationOf(path);
  const value = node?.type === 'VariableDeclarator' ? node.init : node;
  const binding = node && 'id' in node && node.id && value && isFunction(value) && bindingOf(source, node.id);
  return binding ? !binding.isShared && binding.reads.length === 0 : false;
}

function topLevelDeclarationOf(path: Path): Node | undefined {
  let outermost: Node | undefined;
  for (let at: Path | undefined = path; at; at = at.parent) {
    const { type } = at.node;
    if (type === 'VariableDeclarator' || type === 'FunctionDeclaration') outermost = at.node;
    else if (!/^(?:Program|VariableDeclaration|ExportNamedDeclaration)$/.test(type)) outermost = undefined;
  }
  return outermost;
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
