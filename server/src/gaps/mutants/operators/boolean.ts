import { replaceWith, type Operator } from '../change';

export const boolean: Operator = {
  name: 'boolean',
  changes: ({ node }, source) =>
    node.type === 'BooleanLiteral' ? [replaceWith(source, node, String(!node.value))] : [],
};
