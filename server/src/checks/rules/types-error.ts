import { defineRule } from '../rule';

export const typesError = defineRule({
  id: 'types/error',
  summary: "An error from the project's compiler.",
  messages: {
    error: {
      message: 'TS{code}: {message}',
      help: 'Correct the code here, or the declaration that it no longer fits.',
    },
  },
  isError: true,
  needsTypes: true,
  check: ({ source }, { types }) =>
    (types?.errors ?? []).map(({ span, code, message }) => {
      const firstLine = source.text.slice(span.start, span.end).split(/\r?\n/, 1)[0] ?? '';
      return {
        messageId: 'error',
        data: { code: String(code), message },
        span,
        focus: { start: span.start, end: span.start + firstLine.length },
        // The message is left out, as it names types and paths that may change while the error stays.
        code: `${code} ${source.text.slice(span.start, span.end)}`,
        looseKey: firstLine.length < span.end - span.start ? String(code) : undefined,
      };
    }),
});
