import { boundDocuments } from '../documents';
import type { FileDetails } from '../file/analysis';
import { FILE_START } from '../model';
import { defineRule, hasNoInterface } from '../rule';

const MOST_NAMED = 5;

export const docsNotUpdated = defineRule({
  id: 'docs/not-updated',
  summary: 'A module whose exports changed while its document did not.',
  messages: {
    behind: {
      message: 'The exports changed ({names}), and {document} did not.',
      help: 'Update that document.',
    },
  },
  exempts: hasNoInterface,
  async checkChange(change) {
    const { before, after } = change;
    const bound = await boundDocuments(change);
    const untouched = bound.filter(
      ({ document }) => after.snapshot.files.has(document) && !change.hasNewContent(document),
    );
    if (untouched.length === 0) return [];
    const [now, then] = await Promise.all([
      after.details(change.changedCode),
      before.details(change.formerCode),
    ]);
    return [...now].flatMap(([path, details]) => {
      const changed = changedExports(then.get(change.formerOf(path) ?? ''), details);
      const names = [...changed.slice(0, MOST_NAMED), ...(changed.length > MOST_NAMED ? ['…'] : [])].join(
        ', ',
      );
      return untouched
        .filter(({ covers }) => changed.length > 0 && covers(path))
        .map(({ document }) => ({
          messageId: 'behind',
          data: { names, document },
          path,
          range: FILE_START,
          code: document,
          introduced: true,
          related: [{ path: document, range: FILE_START, message: 'The document.' }],
        }));
    });
  },
});

/** The exports that were added, removed or given another signature. Empty if a side does not parse. */
function changedExports(before: FileDetails | undefined, after: FileDetails): string[] {
  if (!after.exports || (before && !before.exports)) return [];
  const [then, now] = [signaturesIn(before), signaturesIn(after)];
  return [...new Set([...now.keys(), ...then.keys()])].filter((name) => now.get(name) !== then.get(name));
}

function signaturesIn(details: FileDetails | undefined): Map<string, number> {
  return new Map(details?.exports?.map(([name, signature]) => [name, signature]));
}
