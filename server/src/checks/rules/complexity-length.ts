import { functionsOver } from '../file/functions';
import { weighed } from '../file/similarity';
import { defineRule } from '../rule';

export const complexityLength = defineRule({
  id: 'complexity/length',
  summary: 'A function with more lines than the limit.',
  messages: {
    over: {
      message: '`{name}` has {measure} lines, and the limit is {limit}.',
      help: 'Make each of its steps a function with a name.',
    },
  },
  limit: 100,
  dependsOnLayout: true,
  // In a suite, each new test would be a finding.
  checkCode: (code, { limit }) =>
    functionsOver(code, 'lines', limit, (one) => one.isSuite()).map((report) => ({
      ...report,
      weight: weighed(code.text.slice(report.span.start, report.span.end)),
    })),
});
