import { replaceWith, type Operator } from '../change';

const LOOPS = new Set(['ForStatement', 'WhileStatement', 'DoWhileStatement']);

/** Only `false`: forced to `true`, a loop is endless, which says nothing about the tests. */
export const loop: Operator = {
  name: 'loop',
  changes: ({ node, parent, key }, source) =>
    parent && LOOPS.has(parent.node.type) && key === 'test' ? [replaceWith(source, node, 'false')] : [],
};
