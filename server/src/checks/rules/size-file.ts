import { isTestFile } from '../../files';
import { withoutMarkup, type ParsedSource } from '../../syntax';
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
    const { text, component } = source;
    const count = linesOfCode(source);
    if (count <= limit) return [];
    // The span reaches past the end of the text, so that the finding belongs to no symbol.
    const span = { start: 0, end: text.length + 1 };
    const focus = { start: 0, end: 0 };
    return [
      {
        messageId: 'over',
        measure: count,
        weight: unformatted(withoutMarkup(text, component)).length,
        span,
        focus,
        code: '',
      },
    ];
  },
});

/** Of a component, only the lines of its scripts. */
function linesOfCode({ text, lines, component }: ParsedSource): number {
  const counts = component?.scripts.map(({ start, end }) => text.slice(start, end).trim().split('\n').length);
  return counts?.reduce((sum, count) => sum + count, 0) ?? lines.count;
}
