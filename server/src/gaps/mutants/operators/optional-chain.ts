import { spanOf } from '../../../syntax';
import { excerpt, findToken, type Operator } from '../change';
import { where } from '../inputs';

export const optionalChain: Operator = {
  name: 'optional-chain',
  probe: 'truth',
  changes({ node }, source) {
    if (node.type !== 'OptionalMemberExpression' && node.type !== 'OptionalCallExpression') return [];
    const isMember = node.type === 'OptionalMemberExpression';
    const head = isMember ? node.object : node.callee;
    const token =
      node.optional && findToken(source, { start: spanOf(head).end, end: spanOf(node).end }, '?.');
    if (!token) return [];
    const text = isMember && !node.computed ? '.' : '';
    const input = where({ kind: 'is-undefined', code: head });
    return [{ edits: [{ ...token, text }], label: `drop ?. after ${excerpt(source, head)}`, input }];
  },
};
