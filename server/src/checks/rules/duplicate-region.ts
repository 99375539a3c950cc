import { duplicatesOf, mayRepeat } from '../duplicates/duplicates';
import { MIN_DETECTED_TOKENS } from '../duplicates/winnowing';
import { defineRule } from '../rule';

export const duplicateRegion = defineRule({
  id: 'duplicate/region',
  summary: 'A run of tokens that is repeated somewhere else, and is at least as long as the limit.',
  messages: {
    copy: {
      message: 'These {measure} tokens are repeated at {counterpart}.',
      help: 'Give the shared code a name, and use it in both places.',
    },
  },
  limit: 48,
  leastLimit: MIN_DETECTED_TOKENS,
  exempts: mayRepeat,
  checkChange: (change) => duplicatesOf(change, 'region'),
});
