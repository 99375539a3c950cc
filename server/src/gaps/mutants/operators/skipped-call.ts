import { isWholeCall, isWholeStatement } from '../calls';
import { excerpt, replaceWith, type Operator } from '../change';

export const skippedCall: Operator = {
  name: 'skipped-call',
  changes(path, source) {
    if (!isWholeCall(path) || !isWholeStatement(path)) return [];
    const { node } = path;
    const input = { kind: 'assert-call', code: node } as const;
    return [{ ...replaceWith(source, node, 'undefined'), label: `skip ${excerpt(source, node)}`, input }];
  },
};
