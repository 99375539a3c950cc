import { groupBy } from '../../group-by';
import { defineRule } from '../rule';

export const syntaxError = defineRule({
  id: 'syntax/error',
  summary: 'Text that does not parse.',
  messages: { error: { message: 'This does not parse: {reason}.', help: 'Correct the syntax here.' } },
  isError: true,
  // Reports one error per line, as the others there often follow from it.
  checkCode: ({ errors, mayBeValid, text, lines }) =>
    [...groupBy(errors, ({ offset }) => [lines.positionAt(offset).line]).values()]
      .flatMap((onLine) => onLine.slice(0, 1))
      .map(({ offset, reason }) => ({
        messageId: 'error',
        data: { reason },
        span: {
          start: offset,
          end: offset + (/^[\w$]+|^\S/u.exec(text.slice(offset, offset + 80))?.[0].length ?? 0),
        },
        // An error that is certain does not pass for an earlier one that was not.
        code: mayBeValid ? '?' : '',
      })),
});
