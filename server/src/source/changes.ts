import { git } from './git';
import { Refusal } from './refusal';

/** A file that differs between a commit and the worktree. Paths are root-relative. */
export interface ChangedFile {
  /** For a deleted file, where it was. */
  file: string;
  /** Its text at the commit, followed through a rename. Empty for a new file. */
  before(): Promise<string>;
}

/** What differs from the commit where `HEAD` and `revision` parted, committed or not. Git is only read. */
export async function changedSince(root: string, revision: string): Promise<ChangedFile[]> {
  const base = await mergeBase(root, revision);
  const [tracked, untracked] = await Promise.all([
    git(
      root,
      'diff',
      '--name-status',
      '-z',
      '--find-renames',
      '--relative',
      '--ignore-submodules',
      base,
      '--',
    ),
    git(root, 'ls-files', '-z', '--others', '--exclude-standard'),
  ]);
  const changes = Array.from(tracked.matchAll(/R\d*\0([^\0]+)\0([^\0]+)\0|([A-Z])\0([^\0]+)\0/g), (entry) => {
    const [, from, to, status, file = to ?? ''] = entry;
    const before = async (): Promise<string> =>
      status === 'A' ? '' : git(root, 'cat-file', 'blob', `${base}:./${from ?? file}`);
    return { file, before };
  });
  return [
    ...changes,
    ...untracked
      .split('\0')
      .filter(Boolean)
      .map((file) => ({ file, before: async () => '' })),
  ];
}

async function mergeBase(root: string, revision: string): Promise<string> {
  const answer = (cause: string, fix: string, args: string[]): Promise<string> =>
    git(root, ...args).then(
      (output) => output.trim(),
      () => Promise.reject(new Refusal(cause, fix)),
    );
  await answer(
    `${root} is not in a git repository with a commit, so there is nothing to compare with.`,
    'Commit first, or judge whole files.',
    ['rev-parse', '--verify', 'HEAD'],
  );
  const commit = await answer(
    `Git knows no commit "${revision}".`,
    'Name a branch, a tag or a commit that has been fetched.',
    ['rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`],
  );
  return answer(
    `HEAD and "${revision}" have no commit in common, as in a shallow clone.`,
    'Run "git fetch --unshallow"; on GitHub Actions, check out with "fetch-depth: 0".',
    ['merge-base', 'HEAD', commit],
  );
}
