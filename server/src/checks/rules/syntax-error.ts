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
        // Where a parser is not the language's own, an error that is certain passes only for one of its own kind.
        code: mayBeValid === undefined ? '' : mayBeValid ? '?' : reason,
      })),
});
