import {
  isCodeFile,
  isDocumentFile,
  isNoisy,
  isOtherLanguageFile,
  isOtherLanguageManifest,
} from '../../files';
import { groupBy } from '../../group-by';
import { Refusal } from '../../refusal';
import { digest } from '../../text';
import { readBlobs } from './blobs';
import { blobId, contentOf, type Content } from './content';

const MOST_FILES = 100_000;

export interface Entry {
  /** Git's blob id, also computed for content that git has never seen. */
  id: string;
  /** Links and submodules are never read. */
  kind?: 'link' | 'submodule';
  /** A sparse checkout leaves it out of the worktree. */
  isSparse?: boolean;
}

/**
 * A project's code, configs and documents at one moment, as immutable plain data. Content that git does not store is in
 * the snapshot itself.
 */
export interface Snapshot {
  /** By root-relative path. */
  files: ReadonlyMap<string, Entry>;
  /** The content that git does not store, by id. */
  held: ReadonlyMap<string, Content>;
  /** The top folder of the repository that stores all other content. */
  repository?: string;
  commit?: string;
}

/** By root-relative path. `null` deletes a file. */
export type Edits = ReadonlyMap<string, string | null>;

export const EMPTY_SNAPSHOT: Snapshot = { files: new Map(), held: new Map() };

/** No rule reads images, archives and the like, so they are never opened. */
export function belongsInSnapshot(file: string): boolean {
  const isConfig =
    file.endsWith('.json') || file.endsWith('pnpm-workspace.yaml') || isOtherLanguageManifest(file);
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

/** Equal for a commit and a worktree with the same content. */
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

/** Calls `take` for one file at a time, to save memory. Links, submodules and missing files are skipped. */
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

/** Unreadable files are left out. */
export async function readTexts(snapshot: Snapshot, files: Iterable<string>): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  await readEach(snapshot, files, (file, content) => {
    if ('text' in content) texts.set(file, content.text);
  });
  return texts;
}
