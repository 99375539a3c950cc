import { spanOf, type Path } from '../../syntax';
import type { Span } from '../../text';

const CASTS = new Set(['TSAsExpression', 'TSTypeAssertion']);

/** The whole chain of casts that a node is, or is in the type of. Several rules may see that one mistake. */
export function castAround(from: Path | undefined): Span | undefined {
  let at = from && withoutParentheses(from);
  if (at?.node.type === 'TSAnyKeyword') {
    while (at.parent && !CASTS.has(at.parent.node.type) && at.parent.node.type.startsWith('TS'))
      at = at.parent;
    at = at.key === 'typeAnnotation' ? at.parent : undefined;
  }
  if (!at || !CASTS.has(at.node.type)) return undefined;
  let outermost = at;
  for (let above = at.parent; above; above = above.parent) {
    if (CASTS.has(above.node.type)) outermost = above;
    else if (above.node.type !== 'ParenthesizedExpression') break;
  }
  return spanOf(outermost.node);
}

function withoutParentheses(path: Path): Path {
  return path.node.type === 'ParenthesizedExpression'
    ? withoutParentheses({ node: path.node.expression, parent: path, key: 'expression', inList: false })
    : path;
}
