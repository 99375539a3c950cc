// `from a.b import c` has the specifier `a.b:c`, as `c` may be a module or a name in `a.b`.
import type { ImportKind } from '../../file/imports';
import type { WrittenImport } from '../../tree-sitter/grammar';
import { ancestorsOf, childIn, childrenIn, textOf, type Node, type Tree } from '../../tree-sitter/tree';
import { conditionOf } from './platforms';

const FOR_TYPES = /^\(?(?:\w+\.)?TYPE_CHECKING\b(?!.*\bor\b)/s;
const AT_RUN_TIME = /^not\s+(?:\w+\.)?TYPE_CHECKING$/;
const AS_SCRIPT = /^__name__\s*==\s*['"]__main__['"]$/;
/** Modules that a build usually writes. */
const BUILT = /^\w+ +[\w.]*(?:\b_*version_*|_pb2|_pb2_grpc)(?:\s|$)/;

export function importsIn(tree: Tree): WrittenImport[] {
  const written = (node: Node | undefined): string => textOf(tree, node).replace(/[\s\\]/g, '');
  return tree.nodes.flatMap((node) => {
    if (node.type !== 'import_statement' && node.type !== 'import_from_statement') return [];
    const how = {
      kind: kindOf(node, tree),
      condition: conditionOf(node, tree),
      isOptional: BUILT.test(textOf(tree, node)) || isOptional(node, tree) || undefined,
    };
    const names = childrenIn(node, 'name').map((one) => childIn(one, 'name') ?? one);
    const from = childIn(node, 'module_name');
    if (!from) return names.map((span) => ({ specifier: written(span), span, ...how }));
    const shown = written(from);
    const taken = names.length > 0 ? names.map(written) : ['*'];
    return taken.map((name) => ({ specifier: `${shown}:${name}`, shown, span: from, ...how }));
  });
}

function kindOf(statement: Node, tree: Tree): ImportKind {
  let kind: ImportKind = textOf(tree, statement).startsWith('lazy') ? 'lazy' : 'eager';
  for (const { type, field, parent } of ancestorsOf(statement)) {
    const condition = textOf(tree, childIn(parent, 'condition'));
    if (
      field === 'consequence'
        ? FOR_TYPES.test(condition)
        : field === 'alternative' && AT_RUN_TIME.test(condition)
    )
      return 'type';
    if (type === 'function_definition' || (field === 'consequence' && AS_SCRIPT.test(condition)))
      kind = 'lazy';
  }
  return kind;
}

/** In a `try` that handles an error, or a `with suppress(…)`. */
function isOptional(statement: Node, tree: Tree): boolean {
  return ancestorsOf(statement).some(
    ({ field, parent }) =>
      field === 'body' &&
      parent?.children.some(
        (one) =>
          one.type === 'except_clause' ||
          (one.type === 'with_clause' && /\b(?:suppress|raises)\(/.test(textOf(tree, one))),
      ),
  );
}
