import type { Node } from '@babel/types';
import { spanOf, type Span } from '../source';
import type { IndexedSource } from './indexed-source';

export interface Import {
  specifier: string;
  /** With its quotes. */
  span: Span;
}

/** Every module that a file names, whether for values or for types. */
export function importsIn(file: IndexedSource): Import[] {
  const sources = (
    ['ImportDeclaration', 'ExportNamedDeclaration', 'ExportAllDeclaration', 'ImportExpression'] as const
  )
    .flatMap((type) => file.ofType(type))
    .map(({ node }) => node.source);
  const required = file
    .ofType('CallExpression')
    .filter(({ node: { callee } }) => callee.type === 'Identifier' && callee.name === 'require')
    .map(({ node }) => node.arguments[0]);
  return [
    ...sources,
    ...required,
    ...file.ofType('TSExternalModuleReference').map(({ node }) => node.expression),
    ...file.ofType('TSImportType').map(({ node }) => node.argument),
  ]
    .flatMap((node) => {
      const specifier = node && constantText(node);
      return node && specifier ? { specifier, span: spanOf(node) } : [];
    })
    .toSorted((a, b) => a.span.start - b.span.start);
}

function constantText(node: Node): string | undefined {
  if (node.type === 'StringLiteral') return node.value;
  return node.type === 'TemplateLiteral' && node.expressions.length === 0
    ? node.quasis[0]?.value.raw
    : undefined;
}
