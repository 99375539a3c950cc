import { isTestFile } from '../../files';
import { spanOf, textOf } from '../../syntax';
import { defineRule } from '../rule';

export const unsafeNonNull = defineRule({
  id: 'unsafe/non-null',
  summary: 'The postfix `!`.',
  messages: {
    asserted: {
      message: '`!` claims that `{value}` is never null or undefined, and nothing checks it.',
      help: 'Handle the missing case, with an `if`, or with `?.` and `??`.',
    },
  },
  exempts: isTestFile,
  check: (file) =>
    file.ofType('TSNonNullExpression').map(({ node }) => {
      const span = spanOf(node);
      const data = { value: textOf(file.source, node.expression) };
      return { messageId: 'asserted', data, span, focus: { start: span.end - 1, end: span.end } };
    }),
});
