import { isTestFile } from '../../files';
import { unformatted } from '../file/similarity';
import { defineRule } from '../rule';

export const sizeFile = defineRule({
  id: 'size/file',
  summary: 'A file with more lines than the limit.',
  messages: {
    over: {
      message: 'This file has {measure} lines, and the limit is {limit}.',
      help: 'Move a part with a job of its own to another file.',
    },
  },
  limit: 1500,
  leastLimit: 1,
  exempts: isTestFile,
  dependsOnLayout: true,
  check({ source }, { limit }) {
    const { lines, text } = source;
    if (lines.count <= limit) return [];
    // The span reaches past the end of the text, so that the finding belongs to no symbol.
    const span = { start: 0, end: text.length + 1 };
    const focus = { start: 0, end: 0 };
    return [
      {
        messageId: 'over',
        measure: lines.count,
        weight: unformatted(text).length,
        span,
        focus,
        code: '',
      },
    ];
  },
});
