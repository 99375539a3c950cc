import { spanOf, textOf, type ParsedSource, type Path } from '../../../syntax';
import { excerpt, nextToken, type Operator } from '../change';

/** An object literal without one of its fields. Methods are left to `body`. */
export const field: Operator = {
  name: 'field',
  changes({ node, parent }, source) {
    if (parent?.node.type !== 'ObjectExpression' || listsExports(parent, source)) return [];
    if (node.type !== 'ObjectProperty' && node.type !== 'SpreadElement') return [];
    const span = spanOf(node);
    const after = nextToken(source, span.end);
    if (after.text === ',') span.end = after.end;
    const named = node.type === 'ObjectProperty' ? node.key : node;
    const input = { kind: named === node ? 'assert-spread' : 'assert-field', code: named } as const;
    return [{ span, edits: [{ ...span, text: '' }], label: `drop field ${excerpt(source, named)}`, input }];
  },
};

/** Node reads the names in `module.exports = { a, b }` from the text, as it does those of an `export`. */
function listsExports({ parent }: Path, source: ParsedSource): boolean {
  return (
    parent?.node.type === 'AssignmentExpression' && textOf(source, parent.node.left) === 'module.exports'
  );
}
