// Where each variable of a file is declared, written and read.
import type { Node } from '@babel/types';
import { getOrAdd } from '../../../get-or-add';
import { groupBy } from '../../../group-by';
import { walk, withWrappers, type ParsedSource, type Path } from '../../../syntax';
import { oncePerSource } from '../../mutants/once-per-source';
import { scopeOf } from '../../mutants/scopes';

export interface Binding {
  /** The identifier that declares it. */
  declaration: Path;
  writes: Path[];
  /** Every other use, including one that exports it or hands it on. */
  reads: Path[];
  /** Code that is not in the program can use it: it is exported, global, or within reach of a template. */
  isShared: boolean;
}

interface Names {
  paths: Map<Node, Path>;
  uses: Map<string, Path[]>;
  /** By name, and then by the node whose scope holds that name. */
  bindings: Map<string, Map<Node | undefined, Binding | undefined>>;
  /** With `eval` or `with`, the text does not show what a name means. */
  isDynamic: boolean;
}

const namesIn = oncePerSource((source): Names => {
  const names: Names = { paths: new Map(), uses: new Map(), bindings: new Map(), isDynamic: false };
  walk(source.program, (path) => {
    const { node } = path;
    names.isDynamic ||= node.type === 'WithStatement';
    if ((node.type !== 'Identifier' && node.type !== 'JSXIdentifier') || !namesVariable(path)) return;
    names.paths.set(node, path);
    getOrAdd(names.uses, node.name, () => []).push(path);
  });
  names.isDynamic ||= names.uses.has('eval');
  return names;
});

/** Undefined for a global, for a name that is declared twice, and for any node but a variable. */
export function bindingOf(source: ParsedSource, node: Node): Binding | undefined {
  const { paths, bindings, isDynamic } = namesIn(source);
  const path = paths.get(node);
  if (!path || isDynamic || node.type !== 'Identifier') return undefined;
  const byScope = getOrAdd(bindings, node.name, () => bindingsNamed(source, node.name));
  return byScope.get(scopeOf(path, node.name)?.node);
}

/** Whether the file has no variable of that name, so that it means the built-in one. */
export function isBuiltIn(source: ParsedSource, node: Node, name: string): boolean {
  if (node.type !== 'Identifier' || node.name !== name || namesIn(source).isDynamic) return false;
  return usesOf(source, name).every((use) => roleOf(use) === 'read');
}

export function usesOf(source: ParsedSource, name: string): Path[] {
  return namesIn(source).uses.get(name) ?? [];
}

function bindingsNamed(source: ParsedSource, name: string): Map<Node | undefined, Binding | undefined> {
  const byScope = groupBy(usesOf(source, name), (use) => [scopeOf(use, name)?.node]);
  return new Map(Array.from(byScope, ([scope, uses]) => [scope, scope && bindingIn(source, scope, uses)]));
}

function bindingIn({ component }: ParsedSource, scope: Node, uses: Path[]): Binding | undefined {
  const byRole = groupBy(uses, (use) => [roleOf(use)]);
  const [declaration, another] = byRole.get('declaration') ?? [];
  if (!declaration || another || scope.type === 'TSModuleBlock') return undefined;
  const isShared =
    scope.type === 'Program' &&
    (component !== undefined || !scope.body.some(isImportOrExport) || isExported(declaration));
  return { declaration, writes: byRole.get('write') ?? [], reads: byRole.get('read') ?? [], isShared };
}

function isImportOrExport({ type }: Node): boolean {
  return /^(?:Import|Export\w+)Declaration$/.test(type);
}

function isExported({ node, parent }: Path): boolean {
  return node.type.startsWith('Export') || (parent !== undefined && isExported(parent));
}

function roleOf(use: Path): 'declaration' | 'write' | 'read' {
  let at = withWrappers(use);
  while (at.parent && isPartOfPattern(at, at.parent)) at = at.parent;
  const owner = at.parent?.node.type ?? '';
  if (['id', 'params', 'param', 'parameter'].includes(at.key) || owner.startsWith('Import'))
    return owner === 'ImportExpression' ? 'read' : 'declaration';
  const isTarget = at.key === 'left' && /^(?:AssignmentExpression|For(?:In|Of)Statement)$/.test(owner);
  return isTarget || owner === 'UpdateExpression' ? 'write' : 'read';
}

function isPartOfPattern({ key }: Path, { node, parent }: Path): boolean {
  if (node.type === 'ObjectProperty') return key === 'value' && parent?.node.type === 'ObjectPattern';
  if (node.type === 'AssignmentPattern') return key === 'left';
  return ['ArrayPattern', 'ObjectPattern', 'RestElement'].includes(node.type);
}

const ONLY_TYPES =
  /^TS(?:TypeReference|TypeQuery|TypePredicate|QualifiedName|NamedTupleMember|FunctionType|\w+Signature)$/;

/** Not the name of a property, of a label, or in a type. */
function namesVariable({ parent, key }: Path): boolean {
  const owner = parent?.node;
  if (!owner || ONLY_TYPES.test(owner.type) || ['label', 'imported', 'exported'].includes(key)) return false;
  if (owner.type === 'PrivateName' || owner.type === 'JSXAttribute') return false;
  return (key !== 'key' && key !== 'property') || ('computed' in owner && owner.computed === true);
}
