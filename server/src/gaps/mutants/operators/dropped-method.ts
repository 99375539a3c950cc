import { spanOf } from '../../../syntax';
import { isWholeStatement, methodCall } from '../calls';
import { quoted, type Operator } from '../change';

/**
 * Built-in methods that return their receiver's own kind, so that the code still runs without them;
 * and what the receiver must be like for each to matter.
 */
const REFINING = new Map([
  ['filter', 'holds an element that the filter removes'],
  ['reverse', 'holds two different elements'],
  ['slice', 'has a part that is cut off, or is changed later'],
  ['sort', 'is out of order'],
  ['substring', 'has a part that is cut off'],
  ['toReversed', 'holds two different elements'],
  ['toSorted', 'is out of order'],
  ['trim', 'has spaces around it'],
]);

export const droppedMethod: Operator = {
  name: 'dropped-method',
  probe: 'value',
  changes(path, source) {
    const call = methodCall(path.node);
    const matters = call && REFINING.get(call.method.name);
    if (!call || !matters || isWholeStatement(path)) return [];
    const edit = { start: spanOf(call.receiver).end, end: spanOf(path.node).end, text: '' };
    const input = (): string => `where ${quoted(source, call.receiver)} ${matters}`;
    return [{ edits: [edit], label: `drop .${call.method.name}()`, input }];
  },
};
