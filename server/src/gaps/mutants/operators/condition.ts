import { replaceWith, type Operator } from '../change';

/** The condition of an `if` or a ternary, forced each way. */
export const condition: Operator = {
  name: 'condition',
  changes({ node, parent, key }, source) {
    const branches = parent?.node.type === 'IfStatement' || parent?.node.type === 'ConditionalExpression';
    return branches && key === 'test' ? ['true', 'false'].map((text) => replaceWith(source, node, text)) : [];
  },
};
