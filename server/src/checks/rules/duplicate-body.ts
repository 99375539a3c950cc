import { duplicatesOf, mayRepeat } from '../duplicates/duplicates';
import { MIN_DETECTED_TOKENS } from '../duplicates/winnowing';
import { defineRule } from '../rule';

export const duplicateBody = defineRule({
  id: 'duplicate/body',
  summary: 'A function body that is identical to another, and has at least as many tokens as the limit.',
  messages: {
    copy: {
      message: 'This body of {measure} tokens is identical to the one at {counterpart}.',
      help: 'Keep one of the two functions, and call it.',
    },
  },
  limit: 48,
  leastLimit: MIN_DETECTED_TOKENS,
  exempts: mayRepeat,
  checkChange: (change) => duplicatesOf(change, 'body'),
});
