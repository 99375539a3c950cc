import { spanOf } from '../../../syntax';
import type { Operator } from '../change';

export const update: Operator = {
  name: 'update',
  changes({ node }) {
    if (node.type !== 'UpdateExpression') return [];
    const text = node.operator === '++' ? '--' : '++';
    const start = node.prefix ? spanOf(node).start : spanOf(node).end - text.length;
    return [{ edits: [{ start, end: start + text.length, text }], label: `${node.operator} → ${text}` }];
  },
};
