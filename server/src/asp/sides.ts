// The baseline and the candidate, as two snapshots that hold their own content.
import { isCheckedFile } from '../checks';
import { CONFIG_FILE } from '../config';
import { isDocumentFile, isOtherLanguageFile, LOCK_FILES } from '../files';
import { belongsInSnapshot, requireFewEnough, type Content, type Snapshot } from '../git';
import { failure } from './failures';
import { allowedBy } from './grant';
import { unreadable, type HostContent } from './host-content';
import type { Evaluate, FileChange, Grant } from './messages';

type BlobsByPath = Map<string, { ref: string; isLink?: boolean }>;

interface Sides {
  before: Snapshot;
  after: Snapshot;
  /** The host's list of files was cut short. */
  isTruncated: boolean;
}

export async function readSides(
  { baseline, changes }: Evaluate['changeset'],
  grant: Grant,
  host: HostContent,
): Promise<Sides> {
  const mayRead = allowedBy(grant);
  const { entries, truncated: isTruncated = false } = await host.list(baseline);
  const before: BlobsByPath = new Map();
  for (const { path, blobId: ref = '', kind } of entries)
    if (kind !== 'dir') before.set(path, { ref, isLink: kind === 'symlink' });
  const after = withChanges(before, changes, (file) => !isTruncated && mayRead(file));

  // Both sides use the baseline's config, so that a change cannot turn off the rules that check it.
  const config = before.get(CONFIG_FILE);
  if (config) after.set(CONFIG_FILE, config);
  else after.delete(CONFIG_FILE);

  const kept = [before, after].map((side) => [...side].filter(([file]) => belongsInSnapshot(file)));
  for (const side of kept) requireFewEnough(side.length);
  const isRead = (file: string, isLink?: boolean): boolean => !isLink && needsText(file);
  await host.load(
    kept.flat().flatMap(([file, { ref, isLink }]) => (isRead(file, isLink) && mayRead(file) ? ref : [])),
  );

  const snapshotOf = (side: (typeof kept)[number] = []): Snapshot => {
    const held = new Map<string, Content>();
    const files = side.map(([file, { ref, isLink }]) => {
      if (!isRead(file, isLink))
        return [file, isLink ? { id: ref, kind: 'link' as const } : { id: ref }] as const;
      const { id, content } = mayRead(file)
        ? host.blob(ref)
        : unreadable(ref, 'The grant does not cover it.');
      held.set(id, content);
      return [file, { id }] as const;
    });
    return { files: new Map(files), held };
  };
  return { before: snapshotOf(kept[0]), after: snapshotOf(kept[1]), isTruncated };
}

/** For documents, lock files and code that they do not read, the rules only ask whether a file exists or changed. */
function needsText(file: string): boolean {
  const name = file.slice(file.lastIndexOf('/') + 1);
  return (
    !isDocumentFile(file) &&
    (isCheckedFile(file) || !isOtherLanguageFile(file)) &&
    !Object.hasOwn(LOCK_FILES, name)
  );
}

/** `wouldBeListed` tells whether a file that is not in the tree is known not to be there. */
function withChanges(
  before: BlobsByPath,
  changes: FileChange[],
  wouldBeListed: (file: string) => boolean,
): BlobsByPath {
  const after = new Map(before);
  const taken = changes.flatMap((change) =>
    change.kind === 'create'
      ? []
      : { file: change.kind === 'rename' ? change.from : change.path, ref: change.before },
  );
  // Removes all old paths first, so that two files can swap names.
  for (const { file, ref } of taken) {
    const found = before.get(file);
    if (!found && wouldBeListed(file)) throw invalid(`${file} is not in the baseline.`);
    if (found && ref !== undefined && ref !== found.ref)
      throw invalid(`The baseline has another blob for ${file}.`);
    if (found && !after.delete(file)) throw invalid(`${file} is changed twice.`);
  }
  for (const change of changes) {
    if (change.kind === 'delete') continue;
    if (after.has(change.path)) throw invalid(`${change.path} is there already.`);
    const earlier =
      change.kind === 'create' ? undefined : before.get(change.kind === 'rename' ? change.from : change.path);
    after.set(change.path, { ref: change.after ?? earlier?.ref ?? '', isLink: earlier?.isLink });
  }
  return after;
}

function invalid(message: string): Error {
  return failure('invalidChangeset', message);
}
