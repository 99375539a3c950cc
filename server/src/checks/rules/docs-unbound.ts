import { isCodeFile, isTestFile } from '../../files';
import type { Side } from '../change/side';
import { boundDocuments } from '../documents';
import { FILE_START } from '../model';
import { defineRule, hasNoInterface } from '../rule';

export const docsUnbound = defineRule({
  id: 'docs/unbound',
  summary:
    'A module with at least as many importers as the limit, and no document. Only where documents are bound.',
  messages: {
    unbound: {
      message: '{measure} modules import this one, and no document describes it.',
      help: 'Write one, and bind it under checks.documents in ts-oracle.json.',
    },
  },
  limit: 10,
  leastLimit: 1,
  exempts: hasNoInterface,
  async checkChange(change, { limit }) {
    const bound = await boundDocuments(change);
    const importers = ({ graph }: Side, path: string): number =>
      graph.importersOf(path).filter((one) => !isTestFile(one)).length;
    const isCovered = (path: string): boolean => bound.some(({ covers }) => covers(path));
    return (bound.length > 0 ? change.after.graph.paths.filter(isCodeFile) : []).flatMap((path) => {
      const measure = importers(change.after, path);
      if (measure < limit || isCovered(path)) return [];
      const former = change.formerOf(path);
      const introduced =
        former === undefined || importers(change.before, former) < limit || isCovered(former);
      return { messageId: 'unbound', measure, path, range: FILE_START, code: '', introduced };
    });
  },
});
