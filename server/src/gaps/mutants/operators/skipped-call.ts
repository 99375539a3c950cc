import { isWholeCall, isWholeStatement } from '../calls';
import { excerpt, quoted, replaceWith, type Operator } from '../change';

export const skippedCall: Operator = {
  name: 'skipped-call',
  changes(path, source) {
    if (!isWholeCall(path) || !isWholeStatement(path)) return [];
    const { node } = path;
    const input = (): string => `that asserts on what ${quoted(source, node)} does`;
    return [{ ...replaceWith(source, node, 'undefined'), label: `skip ${excerpt(source, node)}`, input }];
  },
};
