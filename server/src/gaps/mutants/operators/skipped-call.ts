import { isWholeCall, isWholeStatement } from '../calls';
import { excerpt, replaceWith, type Operator } from '../change';

export const skippedCall: Operator = {
  name: 'skipped-call',
  changes: (path, source) =>
    isWholeCall(path) && isWholeStatement(path)
      ? [{ ...replaceWith(source, path.node, 'undefined'), label: `skip ${excerpt(source, path.node)}` }]
      : [],
};
