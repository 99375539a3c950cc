import { suppressionsIn } from '../file/escape-hatches';
import { defineRule } from '../rule';

export const unsafeSuppression = defineRule({
  id: 'unsafe/suppression',
  summary: '`@ts-ignore`, `@ts-nocheck`, or `@ts-expect-error` with no reason.',
  messages: {
    'ts-ignore': {
      message: '`@ts-ignore` hides every error on the next line, also those that come later.',
      help: 'Correct the error, or use `@ts-expect-error` with a reason.',
    },
    'ts-nocheck': {
      message: '`@ts-nocheck` switches off checking for the whole file.',
      help: 'Remove it, and correct the errors that it hid.',
    },
    'ts-expect-error': {
      message: '`@ts-expect-error` gives no reason.',
      help: 'Say after it why the error is expected.',
    },
  },
  check: ({ source }) =>
    suppressionsIn(source)
      .filter(({ kind, reason }) => kind !== 'ts-expect-error' || reason === '')
      .map(({ kind, span }) => {
        const fix = { ...span, text: '@ts-expect-error', title: "Change '@ts-ignore' to '@ts-expect-error'" };
        return { messageId: kind, span, fix: kind === 'ts-ignore' ? fix : undefined };
      }),
});
