import { spanOf, textOf } from '../../source';
import { castsIn } from '../escapes';
import { defineRule } from '../rule';

export const unsafeCast = defineRule({
  id: 'unsafe/cast',
  messages: {
    cast: {
      message: 'The cast to `{type}` is not checked.',
      help: 'Narrow the value with a check, or use `satisfies` or an annotation.',
    },
  },
  exemptsTests: true,
  check: (file) =>
    castsIn(file).map((cast) => ({
      messageId: 'cast',
      data: { type: textOf(file.source, cast.typeAnnotation) },
      span: spanOf(cast),
      focus: spanOf(cast.typeAnnotation),
    })),
});
