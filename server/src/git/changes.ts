import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { allSpelledAsOnDisk } from '../files';
import { git } from './git';
import { Refusal } from '../refusal';
import { findCommit, mergeBase } from './revisions';
import { blobId } from './snapshots/content';

/** The ids before and after, and the path, which for a rename follows the old one. */
const RAW_ENTRY = /:\d+ \d+ (\w+) (\w+) (?:R\d*\0[^\0]+|[A-Z])\0([^\0]+)\0/g;
const NO_ID = /^0+$/;

/** A file that differs between a commit and the worktree. Paths are root-relative. */
interface ChangedFile {
  /** For a deleted file, where it was. */
  file: string;
  isNew: boolean;
  /** Its text at the commit, followed through a rename. Empty for a new file. */
  before(): Promise<string>;
}

/** The files that differ from the merge base of `HEAD` and `revision`, committed or not. */
export async function changedSince(root: string, revision: string): Promise<ChangedFile[]> {
  if (!(await findCommit(root, 'HEAD'))) {
    throw new Refusal(
      `${root} is not in a git repository with a commit, so there is nothing to compare with.`,
      'Commit first, or judge whole files.',
    );
  }
  const base = await mergeBase(root, 'HEAD', revision);
  // Unlike `git diff`, this reads none of the user's settings for diffs, and never writes the index.
  const options = ['--raw', '--no-abbrev', '-z', '--find-renames', '--relative', '--ignore-submodules'];
  const [tracked, untracked] = await Promise.all([
    git(root, 'diff-index', ...options, base, '--'),
    git(root, 'ls-files', '-z', '--others', '--exclude-standard'),
  ]);
  const changes: ChangedFile[] = [];
  for (const [entry, was = '', is = '', file = ''] of tracked.matchAll(RAW_ENTRY)) {
    const mayBeOnlyTouched = NO_ID.test(is) && entry.includes(' M\0');
    if (mayBeOnlyTouched && (await holds(path.join(root, file), was))) continue;
    changes.push({
      file,
      isNew: NO_ID.test(was),
      before: async () => (NO_ID.test(was) ? '' : git(root, 'cat-file', 'blob', was)),
    });
  }
  const added = untracked.split('\0').filter(Boolean);
  const all = [...changes, ...added.map((file) => ({ file, isNew: true, before: async () => '' }))];
  const names = allSpelledAsOnDisk(
    root,
    all.map(({ file }) => file),
  );
  return all.map((change, at) => ({ ...change, file: names[at] ?? change.file }));
}

function holds(absolute: string, id: string): Promise<boolean> {
  return readFile(absolute).then(
    (bytes) => blobId(bytes, id) === id,
    () => false,
  );
}
