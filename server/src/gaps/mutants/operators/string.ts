import { textOf, type Path } from '../../../syntax';
import { replaceWith, type Operator } from '../change';

export const string: Operator = {
  name: 'string',
  changes(path, source) {
    const { node } = path;
    if ((node.type !== 'StringLiteral' && node.type !== 'TemplateLiteral') || isNotAValue(path)) return [];
    const text = textOf(source, node);
    const quote = text.charAt(0);
    return [replaceWith(source, node, quote + (text.length === 2 ? 'mutant' : '') + quote)];
  },
};

/** The text of a tagged template, of a JSX attribute, of `Symbol('name')`, or standing alone as a statement. */
function isNotAValue({ parent }: Path): boolean {
  const user = parent?.node;
  if (user?.type === 'CallExpression')
    return user.callee.type === 'Identifier' && user.callee.name === 'Symbol';
  return ['TaggedTemplateExpression', 'JSXAttribute', 'ExpressionStatement'].includes(user?.type ?? '');
}
