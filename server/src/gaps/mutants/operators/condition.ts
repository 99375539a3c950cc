import { replaceWith, type Operator } from '../change';

/** The condition of an `if` or a ternary, forced each way. */
export const condition: Operator = {
  name: 'condition',
  probe: 'truth',
  changes({ node, parent, key }, source) {
    const branches = parent?.node.type === 'IfStatement' || parent?.node.type === 'ConditionalExpression';
    if (!branches || key !== 'test') return [];
    return [true, false].map((forces) => ({ ...replaceWith(source, node, String(forces)), forces }));
  },
};
