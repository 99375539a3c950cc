import { quoted, replaceWith, type Operator } from '../change';

const LOOPS = new Set(['ForStatement', 'WhileStatement', 'DoWhileStatement']);

/** Only `false`: forced to `true`, a loop is endless, which says nothing about the tests. */
export const loop: Operator = {
  name: 'loop',
  probe: 'truth',
  changes({ node, parent, key }, source) {
    if (!parent || !LOOPS.has(parent.node.type) || key !== 'test') return [];
    const input = (): string =>
      `whose result needs the turns that the loop takes while ${quoted(source, node)} holds`;
    return [{ ...replaceWith(source, node, 'false'), forces: false, input }];
  },
};
