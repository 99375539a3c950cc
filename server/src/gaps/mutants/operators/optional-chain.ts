import { spanOf } from '../../../syntax';
import { excerpt, findToken, quoted, type Operator } from '../change';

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
    const input = (): string => `where ${quoted(source, head)} is undefined`;
    return [{ edits: [{ ...token, text }], label: `drop ?. after ${excerpt(source, head)}`, input }];
  },
};
