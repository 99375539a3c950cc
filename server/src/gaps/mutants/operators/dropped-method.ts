import { spanOf } from '../../../syntax';
import { isWholeStatement, methodCall } from '../calls';
import type { Operator } from '../change';
import { where, type Property } from '../inputs';

/** Built-in methods that return their receiver's type, so the code still runs without them, and when each matters. */
const DROPPABLE = new Map<string, Property>([
  ['filter', 'has-filtered-element'],
  ['reverse', 'has-distinct-elements'],
  ['slice', 'has-cut-or-changed-part'],
  ['sort', 'is-unsorted'],
  ['substring', 'has-cut-part'],
  ['toReversed', 'has-distinct-elements'],
  ['toSorted', 'is-unsorted'],
  ['trim', 'has-outer-spaces'],
]);

export const droppedMethod: Operator = {
  name: 'dropped-method',
  probe: 'value',
  changes(path) {
    const call = methodCall(path.node);
    const kind = call && DROPPABLE.get(call.method.name);
    if (!call || !kind || isWholeStatement(path)) return [];
    const edit = { start: spanOf(call.receiver).end, end: spanOf(path.node).end, text: '' };
    const input = where({ kind, code: call.receiver });
    return [{ edits: [edit], label: `drop .${call.method.name}()`, input }];
  },
};
