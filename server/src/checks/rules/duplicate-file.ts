import { mayRepeat } from '../duplicates/duplicates';
import { identicalFiles } from '../duplicates/identical-files';
import { FILE_START } from '../model';
import { defineRule } from '../rule';

export const duplicateFile = defineRule({
  id: 'duplicate/file',
  summary: 'A file that is identical to another, and has at least as many bytes as the limit.',
  messages: {
    copy: {
      message: 'This file is identical to {counterpart}.',
      help: 'Keep one of the two, and import it.',
    },
  },
  limit: 256,
  leastLimit: 1,
  exempts: mayRepeat,
  checkChange: (change, setting) =>
    identicalFiles(change, setting).map(({ path, counterpart, introduced }) => ({
      messageId: 'copy',
      data: { counterpart },
      path,
      range: FILE_START,
      code: '',
      introduced,
      related: [{ path: counterpart, range: FILE_START, message: 'The other copy.' }],
    })),
});
