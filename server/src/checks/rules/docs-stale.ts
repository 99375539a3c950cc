import { matchesAny } from '../../files';
import type { Side } from '../change/side';
import { boundDocuments } from '../documents';
import { defineRule } from '../rule';

export const docsStale = defineRule({
  id: 'docs/stale',
  summary: 'A bound document whose source is gone.',
  messages: {
    gone: {
      message: '{document} describes {source}, and there is no such file.',
      help: 'Correct this binding, or remove it with that part of the document.',
    },
  },
  checkChange: async (change) =>
    (await boundDocuments(change)).flatMap(({ document, sources, placeOf, wasBound }) =>
      sources.flatMap((source, number) => {
        const isIn = ({ snapshot }: Side): boolean => [...snapshot.files.keys()].some(matchesAny([source]));
        if (isIn(change.after)) return [];
        const introduced = isIn(change.before) || !wasBound(source);
        return {
          messageId: 'gone',
          data: { document, source },
          ...placeOf(number),
          code: `${document}\0${source}`,
          introduced,
        };
      }),
    ),
});
