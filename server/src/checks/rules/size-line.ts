import { withoutMarkup } from '../../syntax';
import { unformatted } from '../file/similarity';
import type { Report } from '../file/text-rule';
import { defineRule } from '../rule';

/** No UTF-16 unit takes more in UTF-8. */
const MOST_BYTES_A_UNIT = 3;

export const sizeLine = defineRule({
  id: 'size/line',
  summary: 'A line with more bytes than the limit.',
  messages: {
    over: {
      message: 'This line has {measure} bytes, and the limit is {limit}.',
      help: 'Break it up, or move the data in it to a file of its own.',
    },
  },
  limit: 512,
  dependsOnLayout: true,
  check({ source: { text, component } }, { limit }) {
    const reports: Report<'over'>[] = [];
    let start = 0;
    for (const line of withoutMarkup(text, component).split('\n')) {
      const isMarkup = component !== undefined && line.trim() === '';
      const measure = !isMarkup && line.length * MOST_BYTES_A_UNIT > limit ? Buffer.byteLength(line) : 0;
      const span = { start, end: start + line.length };
      if (measure > limit)
        reports.push({
          messageId: 'over',
          measure,
          weight: unformatted(line).length,
          span,
          code: unformatted(line),
          looseKey: '',
        });
      start = span.end + 1;
    }
    return reports;
  },
});
