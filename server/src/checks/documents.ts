// Reads `checks.documents`, for the `docs/` rules.
import * as json from 'jsonc-parser';
import { CONFIG_FILE } from '../config';
import { matchesAny } from '../files';
import { readTexts } from '../git';
import { Lines } from '../text';
import type { ProjectChange } from './change/change';
import type { Side } from './change/side';
import { joinPath, objectIn, stringsIn } from './graph/manifests';
import { FILE_START, type CodeLocation } from './model';

interface BoundDocument {
  document: string;
  /** Where the config names the document, or one of its sources. */
  placeOf: (source?: number) => CodeLocation;
  sources: string[];
  covers: (file: string) => boolean;
  /** Whether the config had this document, or this source of it, before the change. */
  wasBound: (source?: string) => boolean;
}

export async function boundDocuments({ before, after, scope }: ProjectChange): Promise<BoundDocument[]> {
  const { documents } = scope.settings;
  if (documents.length === 0) return [];
  const [then, now = ''] = await Promise.all([configText(before), configText(after)]);
  const [tree, lines] = [json.parseTree(now), new Lines(now)];
  const earlier = [objectIn(objectIn(json.parse(then ?? '')).checks).documents].flat().map(objectIn);
  return documents.map(({ document, sources }, number) => ({
    document: joinPath('.', document),
    sources,
    covers: matchesAny(sources),
    placeOf(source) {
      const key = source === undefined ? ['document'] : ['sources', source];
      const node = tree && json.findNodeAtLocation(tree, ['checks', 'documents', number, ...key]);
      return {
        path: CONFIG_FILE,
        range: node ? lines.rangeOf({ start: node.offset, end: node.offset + node.length }) : FILE_START,
      };
    },
    // A config that git ignores is the same on both sides.
    wasBound: (source) =>
      !tree ||
      earlier.some((one) =>
        source === undefined ? one.document === document : stringsIn(one.sources).includes(source),
      ),
  }));
}

async function configText({ snapshot }: Side): Promise<string | undefined> {
  return (await readTexts(snapshot, [CONFIG_FILE])).get(CONFIG_FILE);
}
