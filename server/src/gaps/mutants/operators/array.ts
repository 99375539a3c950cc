import { replaceWith, type Operator } from '../change';

export const array: Operator = {
  name: 'array',
  changes: ({ node }, source) =>
    node.type === 'ArrayExpression'
      ? [replaceWith(source, node, node.elements.length > 0 ? '[]' : '["mutant"]')]
      : [],
};
