import type { Node } from '@babel/types';
import { isFunction, namesInMarkup, spanOf } from '../../syntax';
import type { Span } from '../../text';
import type { IndexedSource } from './indexed-source';
import { namesInMetadata } from './decorator-metadata';
import { nearest } from './ancestors';

/**
 * When the imported module is loaded: with the importer, later, or never. The compiler drops an `erasable` import,
 * whose names serve only as types, unless the config tells it to keep imports as they are written.
 */
export type ImportKind = 'eager' | 'lazy' | 'type' | 'erasable';

export interface Import {
  specifier: string;
  /** With its quotes. */
  span: Span;
  kind: ImportKind;
  /** The names between the braces. */
  names: string[];
  /** Of an `erasable` import: the exports that decorator metadata names. */
  inMetadata?: string[];
}

type Statement = Extract<
  Node,
  { type: 'ImportDeclaration' | 'ExportNamedDeclaration' | 'ExportAllDeclaration' }
>;

const TYPE_USERS = new Set(['TSTypeReference', 'TSTypeQuery', 'TSExpressionWithTypeArguments']);

/** Nothing in a `declare` or an `export type` is emitted. */
const erasedAround = nearest(({ node }) => ('declare' in node && node.declare) || isMarkedType(node));
const deferredAround = nearest(
  ({ node }) =>
    isFunction(node) || (/^Class\w*Property$/.test(node.type) && 'static' in node && !node.static),
);

export function importsIn(file: IndexedSource): Import[] {
  const statements = file.ofTypes(['ImportDeclaration', 'ExportNamedDeclaration', 'ExportAllDeclaration']);
  const onlyTypes = namesUsedOnlyAsTypes(file);
  const described = namesInMetadata(file);
  const required = file
    .ofType('CallExpression')
    .filter(({ node: { callee } }) => callee.type === 'Identifier' && callee.name === 'require');
  const linked = (file.source.component?.blocks ?? []).flatMap(({ src }): Import[] =>
    src
      ? [{ specifier: src.specifier, span: { start: src.start, end: src.end }, kind: 'eager', names: [] }]
      : [],
  );
  return [
    linked,
    ...statements.map((path) => {
      const kind = erasedAround(path) ? 'type' : kindOf(path.node, onlyTypes);
      const inMetadata = kind === 'erasable' ? exportsNamed(path.node, described) : [];
      return importOf(path.node.source, kind, namesIn(path.node)).map((one) =>
        inMetadata.length > 0 ? { ...one, inMetadata } : one,
      );
    }),
    ...required.map((path) => importOf(path.node.arguments[0], deferredAround(path) ? 'lazy' : 'eager')),
    ...file.ofType('ImportExpression').map(({ node }) => importOf(node.source, 'lazy')),
    ...file.ofType('TSImportType').map(({ node }) => importOf(node.argument, 'type')),
    ...file.ofType('TSImportEqualsDeclaration').map((path) => {
      const { moduleReference: named, id, isExport } = path.node;
      const kind = !isExport && onlyTypes.has(id.name) ? 'erasable' : 'eager';
      const source = named.type === 'TSExternalModuleReference' ? named.expression : undefined;
      return importOf(source, erasedAround(path) ? 'type' : kind);
    }),
  ]
    .flat()
    .toSorted((a, b) => a.span.start - b.span.start);
}

/** For text that does not parse, so that it keeps its place in the graph. */
export function guessImports(text: string): Import[] {
  const statements =
    /^[ \t]*(?:import|export)\b(\s+type\b)?(?:[^'";=()]{1,4000}?\bfrom)?\s*(['"][^'"\n]+['"])/gm;
  return Array.from(text.matchAll(statements), ({ 0: whole, 1: type, 2: quoted = '', index }) => ({
    specifier: quoted.slice(1, -1),
    span: { start: index + whole.length - quoted.length, end: index + whole.length },
    kind: type ? 'type' : 'eager',
    names: [],
  }));
}

function importOf(source: Node | null | undefined, kind: ImportKind, names: string[] = []): Import[] {
  const specifier = source && constantText(source);
  return source && specifier ? [{ specifier, span: spanOf(source), kind, names }] : [];
}

function kindOf(statement: Statement, onlyTypes: ReadonlySet<string>): ImportKind {
  if (statement.type === 'ImportDeclaration' && statement.phase === 'defer') return 'lazy';
  const specifiers: Node[] = 'specifiers' in statement ? statement.specifiers : [];
  if (specifiers.length === 0) return 'eager';
  const values = specifiers.filter((specifier) => !isMarkedType(specifier));
  // `import { type A }` becomes `import {}` where imports are kept as they are written.
  if (values.length === 0) return 'erasable';
  const isErased = (node: Node): boolean => 'local' in node && onlyTypes.has(node.local.name);
  return statement.type === 'ImportDeclaration' && values.every(isErased) ? 'erasable' : 'eager';
}

function isMarkedType(node: Node): boolean {
  return (
    ('importKind' in node && node.importKind === 'type') ||
    ('exportKind' in node && node.exportKind === 'type')
  );
}

/** What the imported module calls those of these local names that the statement imports. */
function exportsNamed(statement: Statement, locals: ReadonlySet<string>): string[] {
  return (statement.type === 'ImportDeclaration' ? statement.specifiers : [])
    .filter((one) => locals.has(one.local.name) && !isMarkedType(one))
    .map((one) =>
      one.type === 'ImportSpecifier' && one.imported.type === 'Identifier' ? one.imported.name : 'default',
    );
}

function namesIn(statement: Statement): string[] {
  return statement.type === 'ImportDeclaration'
    ? statement.specifiers.flatMap((one) => (one.type === 'ImportSpecifier' ? one.local.name : []))
    : [];
}

/** Compares names, not scopes, so an import that a local value shadows counts as used at run time. */
function namesUsedOnlyAsTypes(file: IndexedSource): Set<string> {
  const { text, component, isTypeScript } = file.source;
  if (!isTypeScript) return new Set();
  const imported = new Set([
    ...file.ofType('ImportDeclaration').flatMap(({ node }) => node.specifiers.map(({ local }) => local.name)),
    ...file.ofType('TSImportEqualsDeclaration').map(({ node }) => node.id.name),
  ]);
  const [types, values] = [new Set<string>(), namesInMarkup(text, component)];
  for (const { node, key, parent } of file.ofTypes(['Identifier', 'JSXIdentifier'])) {
    let user = parent;
    if (!user || !imported.has(node.name) || /^Import\w*Specifier$/.test(user.node.type)) continue;
    if (user.node.type === 'TSImportEqualsDeclaration' && key === 'id') continue;
    const isLabel =
      key === 'key' || key === 'property' || (key === 'right' && user.node.type === 'TSQualifiedName');
    if (isLabel && !('computed' in user.node && user.node.computed)) continue;
    while (user.node.type === 'TSQualifiedName' && user.parent) user = user.parent;
    (TYPE_USERS.has(user.node.type) || erasedAround(user) ? types : values).add(node.name);
  }
  return new Set([...types].filter((name) => !values.has(name)));
}

function constantText(node: Node): string | undefined {
  if (node.type === 'StringLiteral') return node.value;
  return node.type === 'TemplateLiteral' && node.expressions.length === 0
    ? node.quasis[0]?.value.raw
    : undefined;
}
