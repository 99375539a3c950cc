import { isCodeFile, isDocumentFile, isNoisy, isOtherLanguageFile } from '../../files';
import { groupBy } from '../../group-by';
import { Refusal } from '../../refusal';
import { digest } from '../../text';
import { readBlobs } from './blobs';
import { blobId, contentOf, type Content } from './content';

const MOST_FILES = 100_000;

export interface Entry {
  /** The same only for the same content. It is git's id of the blob, also for one that git has never seen. */
  id: string;
  /** Neither is ever read. */
  kind?: 'link' | 'submodule';
  /** A sparse checkout leaves it out of the worktree. */
  isSparse?: boolean;
}

/**
 * A project's code, configs and documents at one moment. It is plain data that never changes: whatever git does not
 * hold for good is in the snapshot itself.
 */
export interface Snapshot {
  /** By root-relative path. */
  files: ReadonlyMap<string, Entry>;
  /** By id. */
  held: ReadonlyMap<string, Content>;
  /** The top of the worktree whose repository has the rest. */
  repository?: string;
  commit?: string;
}

/** By root-relative path. `null` deletes a file. */
export type Edits = ReadonlyMap<string, string | null>;

export const EMPTY_SNAPSHOT: Snapshot = { files: new Map(), held: new Map() };

/** Images, archives and the like say nothing to any rule, and are never opened. */
export function belongsInSnapshot(file: string): boolean {
  const isConfig = file.endsWith('.json') || file.endsWith('pnpm-workspace.yaml');
  return (
    (isCodeFile(file) || isConfig || isDocumentFile(file) || isOtherLanguageFile(file)) && !isNoisy(file)
  );
}

export function requireFewEnough(count: number): void {
  if (count <= MOST_FILES) return;
  throw new Refusal(
    `The project has ${count.toLocaleString('en')} code, config and document files, and the limit is 100,000.`,
    'Check one package at a time with --root, or have git ignore the generated files.',
  );
}

/** The same for a commit and for a worktree that holds just what it does. */
export function contentDigest({ files }: Snapshot): string {
  return digest(JSON.stringify(Array.from(files, ([file, { id }]) => `${file} ${id}`).toSorted()));
}

export function withEdits(snapshot: Snapshot, edits: Edits): Snapshot {
  if (edits.size === 0) return snapshot;
  const [files, held] = [new Map(snapshot.files), new Map(snapshot.held)];
  const kept = [...edits].filter(([file]) => belongsInSnapshot(file));
  requireFewEnough(kept.length);
  const [some] = files.values();
  for (const [file, text] of kept) {
    const earlier = files.get(file);
    files.delete(file);
    if (text === null) continue;
    const bytes = Buffer.from(text);
    const id = blobId(bytes, earlier?.id, some?.id);
    files.set(file, { id });
    held.set(id, contentOf(bytes));
  }
  requireFewEnough(files.size);
  return { files, held, repository: snapshot.repository };
}

/** Hands over one file at a time, so that no more than one is in memory. A path that is no file is passed over. */
export async function readEach(
  snapshot: Snapshot,
  files: Iterable<string>,
  take: (file: string, content: Content) => void,
): Promise<void> {
  const stored: [file: string, id: string][] = [];
  for (const file of files) {
    const entry = snapshot.files.get(file);
    if (!entry || entry.kind) continue;
    const content = snapshot.held.get(entry.id);
    if (content) take(file, content);
    else stored.push([file, entry.id]);
  }
  const inGit = groupBy(stored, ([, id]) => [id]);
  if (inGit.size === 0 || snapshot.repository === undefined) return;
  await readBlobs(snapshot.repository, [...inGit.keys()], (id, content) => {
    for (const [file] of inGit.get(id) ?? []) take(file, content);
  });
}

/** Those that cannot be read are left out. */
export async function readTexts(snapshot: Snapshot, files: Iterable<string>): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  await readEach(snapshot, files, (file, content) => {
    if ('text' in content) texts.set(file, content.text);
  });
  return texts;
}
