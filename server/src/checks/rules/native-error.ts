import { defineRule } from '../rule';

export const nativeError = defineRule({
  id: 'native/error',
  summary: "An error from another language's own checker.",
  messages: {
    said: {
      message: '{source}: {message}',
      help: 'Correct the code here, or the declaration that it no longer fits.',
    },
  },
  isError: true,
  needsNative: true,
});
