import type { WrittenImport } from '../../tree-sitter/grammar';
import { childIn, isComment, partsOf, textOf, type Tree } from '../../tree-sitter/tree';

export function importsIn(tree: Tree): WrittenImport[] {
  const clause = tree.nodes.find(({ type }) => type === 'package_clause');
  const header = (clause?.parent?.children ?? []).filter(
    (node) => isComment(node) && node.start < (clause?.start ?? 0),
  );
  const written = constraintIn(header.map((node) => textOf(tree, node).trim()));
  const paths = tree.nodes.flatMap((node) => (node.type === 'import_spec' && childIn(node, 'path')) || []);
  const usesC = paths.some((path) => textOf(tree, path) === '"C"');
  const condition = [written && `(${written})`, usesC && 'cgo'].filter(Boolean).join(' && ') || undefined;
  // Nothing can import a program or a package of tests, though it may share the folder of another package.
  const kind = /^main$|_test$/.test(textOf(tree, partsOf(clause)[0])) ? 'lazy' : 'eager';
  // `go mod tidy` passes over such a file, so go.mod may lack what it imports.
  const isOptional = /(?<!!)\bignore\b/.test(written) || undefined;
  return paths.map((span) => ({
    specifier: textOf(tree, span).slice(1, -1),
    span,
    kind,
    condition,
    isOptional,
  }));
}

/** The older `+build` lines count only without a `go:build` line. There, a space is "or" and a comma is "and". */
function constraintIn(comments: string[]): string {
  const linesAfter = (start: RegExp): string[] =>
    comments.flatMap((one) => (start.test(one) ? one.replace(start, '') : []));
  return (
    linesAfter(/^\/\/go:build\s+/)[0] ??
    linesAfter(/^\/\/\s*\+build\s+/)
      .map((line) => `(${line.replace(/\s+/g, ' || ').replaceAll(',', ' && ')})`)
      .join(' && ')
  );
}
