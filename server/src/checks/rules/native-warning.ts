import { defineRule } from '../rule';

export const nativeWarning = defineRule({
  id: 'native/warning',
  summary: "A warning from another language's own checker.",
  messages: {
    said: { message: '{source}: {message}', help: 'Correct it, or allow it as that checker does.' },
  },

  needsNative: true,
});
