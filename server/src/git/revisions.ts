import { git } from './git';
import { Refusal } from '../refusal';

const FETCH_HISTORY = 'Run "git fetch --unshallow"; on GitHub Actions, check out with "fetch-depth: 0".';
const USUAL_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];

export function findCommit(folder: string, revision: string): Promise<string | undefined> {
  // `:/text` searches commit messages, and would treat `^{commit}` as part of the text.
  const name = revision.startsWith(':/') ? revision : `${revision}^{commit}`;
  return git(folder, 'rev-parse', '--verify', '--quiet', '--end-of-options', name).then(
    (output) => /^[\da-f]+$/.exec(output.trim())?.[0],
    () => undefined,
  );
}

export async function commitOf(folder: string, revision: string): Promise<string> {
  const commit = await findCommit(folder, revision);
  if (commit !== undefined) return commit;
  const isShallow = (await git(folder, 'rev-parse', '--is-shallow-repository')).trim() === 'true';
  throw isShallow
    ? new Refusal(`Git knows no commit "${revision}" in this shallow clone.`, FETCH_HISTORY)
    : new Refusal(
        `Git knows no commit "${revision}".`,
        'Name a branch, a tag or a commit that has been fetched.',
      );
}

export async function mergeBase(folder: string, one: string, other: string): Promise<string> {
  const commits = [await commitOf(folder, one), await commitOf(folder, other)];
  const base = await git(folder, 'merge-base', ...commits).catch(() => {
    throw new Refusal(
      `${one} and "${other}" have no commit in common, as in a shallow clone.`,
      FETCH_HISTORY,
    );
  });
  return base.trim();
}

/** Undefined for the first commit. Reads the commit object, as a shallow clone's oldest commit only seems to be first. */
export async function firstParent(folder: string, commit: string): Promise<string | undefined> {
  const parent = /^tree \w+\nparent (\w+)/.exec(await git(folder, 'cat-file', 'commit', commit))?.[1];
  if (parent === undefined || (await findCommit(folder, parent))) return parent;
  throw new Refusal(`The parent of ${commit.slice(0, 12)} is not in this shallow clone.`, FETCH_HISTORY);
}

/** The branch that a pull request goes into where CI names one, and else the repository's main branch. */
export async function targetBranch(folder: string): Promise<string> {
  const named = process.env.GITHUB_BASE_REF || process.env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
  if (named) return `origin/${named}`;
  for (const branch of USUAL_BRANCHES) if (await findCommit(folder, branch)) return branch;
  throw new Refusal(
    `There is no branch to compare with: git knows none of ${USUAL_BRANCHES.join(', ')}.`,
    'Fetch the main branch, or name it with --base or in workflows.ci.base.',
  );
}
