import { textOf, type ParsedSource, type Path } from '../../syntax';
import { functionsOver } from '../file/functions';
import { unformatted } from '../file/similarity';
import { defineRule } from '../rule';

const SUITE = /^(?:(?:test\.)?[fx]?describe\b|(?:suite|context)(?:\.(?:only|skip))?$)/;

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
  check: (file, { limit }) =>
    functionsOver(file, 'lines', limit, (path) => isSuite(file.source, path)).map((report) => ({
      ...report,
      weight: unformatted(file.source.text.slice(report.span.start, report.span.end)).length,
    })),
});

/** A `describe` callback is exempt, as otherwise each new test in it would be a finding. */
function isSuite(source: ParsedSource, { key, parent }: Path): boolean {
  const call = key === 'arguments' ? parent?.node : undefined;
  return call?.type === 'CallExpression' && SUITE.test(textOf(source, call.callee));
}
