import { spanOf } from '../../../source';
import { isWholeStatement, methodCall } from '../calls';
import type { Operator } from '../change';

/** Built-in methods that return their receiver's own kind, so that the code still runs without them. */
const REFINING = new Set([
  'filter',
  'reverse',
  'slice',
  'sort',
  'substring',
  'toReversed',
  'toSorted',
  'trim',
]);

export const droppedMethod: Operator = {
  name: 'dropped-method',
  changes(path) {
    const call = methodCall(path.node);
    if (!call || !REFINING.has(call.method.name) || isWholeStatement(path)) return [];
    const edit = { start: spanOf(call.receiver).end, end: spanOf(path.node).end, text: '' };
    return [{ edits: [edit], label: `drop .${call.method.name}()` }];
  },
};
