import type { ImportDeclaration, Node } from '@babel/types';
import { namesInMarkup, walk, type ParsedSource, type Path } from '../../syntax';
import { scopeOf } from '../mutants/scopes';

/** An import that TypeScript keeps only for as long as one of its names is used as a value. */
export interface ImportUses {
  declaration: ImportDeclaration;
  names: string[];
  uses: Path[];
}

export function importUses({ text, program, component, isTypeScript }: ParsedSource): ImportUses[] {
  // Svelte keeps every import of a value.
  if (!isTypeScript || component?.framework === 'svelte') return [];
  const inTemplate = namesInMarkup(
    text,
    component?.scripts.some(({ isInstance }) => isInstance) ? component : undefined,
  );
  const imports = program.body.flatMap((declaration): ImportUses[] => {
    if (declaration.type !== 'ImportDeclaration' || declaration.specifiers.length === 0) return [];
    const values = declaration.specifiers.filter((one) => !isTypeOnly(declaration) && !isTypeOnly(one));
    const names = values.map(({ local }) => local.name);
    return names.some((name) => inTemplate.has(name)) ? [] : [{ declaration, names, uses: [] }];
  });
  const byName = new Map(imports.flatMap((one) => one.names.map((name) => [name, one] as const)));
  if (byName.size === 0) return imports;
  walk(program, (path) => {
    const { node } = path;
    if (node.type === 'ImportDeclaration' || isType(path)) return false;
    if (node.type !== 'Identifier' && node.type !== 'JSXIdentifier') return true;
    const used = byName.get(node.name);
    if (used && isReference(path) && scopeOf(path, node.name)?.node === program) used.uses.push(path);
    return true;
  });
  return imports;
}

/** The specifiers of the modules that loading the compiled file loads. */
export function loadedBy(source: ParsedSource, counts: (use: Path) => boolean = () => true): string[] {
  const unused = new Set<Node>(
    importUses(source).flatMap(({ declaration, uses }) => (uses.some(counts) ? [] : [declaration])),
  );
  return source.program.body.flatMap((node) =>
    'source' in node && node.source && !isTypeOnly(node) && !unused.has(node) ? [node.source.value] : [],
  );
}

function isTypeOnly(node: Node): boolean {
  return (
    ('importKind' in node && node.importKind === 'type') ||
    ('exportKind' in node && node.exportKind === 'type')
  );
}

const TYPE_KEYS = /^(?:typeAnnotation|returnType|(?:superT|t)ype(?:Parameters|Arguments)|implements)$/;

function isType({ node, key }: Path): boolean {
  return (
    TYPE_KEYS.test(key) ||
    /^TS(?:InterfaceDeclaration|Declare\w+)$/.test(node.type) ||
    ('declare' in node && node.declare === true) ||
    isTypeOnly(node)
  );
}

function isReference({ parent, key }: Path): boolean {
  const owner = parent?.node;
  if (key === 'key' || key === 'property')
    return owner !== undefined && 'computed' in owner && owner.computed === true;
  if (key === 'local')
    return !(parent?.parent && 'source' in parent.parent.node && parent.parent.node.source);
  return !['id', 'label', 'exported'].includes(key) && !(key === 'name' && owner?.type === 'JSXAttribute');
}
