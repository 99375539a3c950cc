import { firstParent, mergeBase, targetBranch } from '../revisions';
import { EMPTY_SNAPSHOT, withEdits, type Edits, type Snapshot } from './snapshot';
import type { Snapshots } from './snapshots';

/** Which two states of a project to compare. */
export type CheckView =
  /** The worktree against `base` or `HEAD`. Outside git it is refused, unless `mayLackGit` lets all files count as new. */
  | { kind: 'worktree'; base?: string; unsaved?: Edits; mayLackGit?: boolean }
  | { kind: 'staged'; base?: string }
  /** A commit against `base`, or else its first parent. */
  | { kind: 'tree'; tree: string; base?: string }
  /** A commit against its merge base with `base`, or else with the main branch. */
  | { kind: 'branch'; tree: string; base?: string }
  /** The worktree with edits, against the worktree. */
  | { kind: 'hypothetical'; edits: Edits }
  /** Two snapshots that hold their own content. Neither the disk nor git is read. */
  | { kind: 'given'; before: Snapshot; after: Snapshot };

export interface Captured {
  /** There are two during a merge, one for each parent. */
  befores: [Snapshot, ...Snapshot[]];
  after: Snapshot;
}

/** `configuredBase` reads the base branch from a commit's config. */
export async function captureView(
  snapshots: Snapshots,
  view: CheckView,
  configuredBase?: (after: Snapshot) => Promise<string | undefined>,
): Promise<Captured> {
  if (view.kind === 'given') return { befores: [view.before], after: view.after };
  if (view.kind === 'hypothetical') {
    const before = await snapshots.worktree();
    return { befores: [before], after: withEdits(before, view.edits) };
  }
  if (view.kind === 'tree' || view.kind === 'branch') {
    const after = await snapshots.commit(view.tree);
    const base = view.kind === 'tree' ? view.base : (view.base ?? (await configuredBase?.(after)));
    const start = await startOf(snapshots, { ...view, base }, after.commit ?? view.tree);
    return { befores: [start === undefined ? EMPTY_SNAPSHOT : await snapshots.commit(start)], after };
  }
  const mayLackGit = view.kind === 'worktree' && view.mayLackGit && view.base === undefined;
  if (!mayLackGit) await snapshots.requireRepository();
  const [befores, after] = await Promise.all([
    view.base === undefined
      ? heads(snapshots)
      : snapshots.commit(view.base).then((base): [Snapshot] => [base]),
    view.kind === 'staged' ? snapshots.index() : snapshots.worktree(view.unsaved),
  ]);
  return { befores, after };
}

async function heads(snapshots: Snapshots): Promise<Captured['befores']> {
  const repository = await snapshots.repository();
  const head = await repository?.head();
  if (!repository || head === undefined) return [EMPTY_SNAPSHOT];
  const [ours, merged] = await Promise.all([repository.commit(head), repository.mergeHead()]);
  return merged === undefined ? [ours] : [ours, await repository.commit(merged)];
}

async function startOf(
  snapshots: Snapshots,
  { kind, tree, base }: Extract<CheckView, { tree: string }>,
  commit: string,
): Promise<string | undefined> {
  const { top } = await snapshots.requireRepository();
  if (kind === 'tree') return base ?? firstParent(top, commit);
  const parted = await mergeBase(top, tree, base ?? (await targetBranch(top)));
  // On the main branch itself, the commit would be compared with itself, and could never fail.
  return parted === commit ? firstParent(top, commit) : parted;
}
