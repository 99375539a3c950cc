import type { Node } from '@babel/types';
import { unwrap, walk, type ParsedSource } from '../../syntax';
import { isLiteral } from '../mutants/change';

/** Finds the operands that a test cannot vary: a literal, a `const` set to a literal, or a name in capitals. */
export function constantFinder(source: ParsedSource): (node: Node) => boolean {
  const names = new Set<string>();
  walk(source.program, ({ node }) => {
    if (node.type !== 'VariableDeclaration' || node.kind !== 'const') return;
    for (const { id, init } of node.declarations)
      if (id.type === 'Identifier' && init && isLiteral(init)) names.add(id.name);
  });
  return (wrapped) => {
    const node = unwrap(wrapped);
    const last = node.type === 'MemberExpression' && !node.computed ? node.property : node;
    if (last.type !== 'Identifier') return isLiteral(node);
    return /^[A-Z][A-Z\d_]+$/.test(last.name) || (last === node && names.has(last.name));
  };
}
