import { boundDocuments } from '../documents';
import { defineRule } from '../rule';

export const docsMissing = defineRule({
  id: 'docs/missing',
  summary: 'A bound document that is not there.',
  messages: {
    missing: {
      message: 'The document {document} does not exist.',
      help: 'Restore it, or correct this binding.',
    },
  },
  checkChange: async (change) =>
    (await boundDocuments(change))
      .filter(({ document }) => !change.after.snapshot.files.has(document))
      .map(({ document, placeOf, wasBound }) => ({
        messageId: 'missing',
        data: { document },
        ...placeOf(),
        code: document,
        introduced: change.before.snapshot.files.has(document) || !wasBound(),
      })),
});
