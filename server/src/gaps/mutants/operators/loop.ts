import { replaceWith, type Operator } from '../change';

const LOOPS = new Set(['ForStatement', 'WhileStatement', 'DoWhileStatement']);

/** Only `false`: forced to `true`, a loop is endless, which says nothing about the tests. */
export const loop: Operator = {
  name: 'loop',
  probe: 'truth',
  changes({ node, parent, key }, source) {
    if (!parent || !LOOPS.has(parent.node.type) || key !== 'test') return [];
    return [
      {
        ...replaceWith(source, node, 'false'),
        forces: false,
        input: { kind: 'need-iterations', code: node },
      },
    ];
  },
};
