import { Snapshots } from '../../git';

const POLL_MS = 1000;

/**
 * Calls `onMoved` after each commit and switch of branch, until the returned function is called. It polls, as an editor
 * does not watch git's files when they lie outside the folder: in a linked worktree, or above a package.
 */
export function watchHead(root: string, onMoved: () => void): () => void {
  const snapshots = new Snapshots(root);
  let [known, isStopped]: [string | undefined, boolean] = [undefined, false];
  const stampNow = async (): Promise<string> => (await (await snapshots.repository())?.stampOfHead()) ?? '';
  const look = async (): Promise<void> => {
    // The checks report a repository that git cannot read, so here it is only polled less often.
    const stamp = await stampNow().catch(() => undefined);
    if (isStopped) return;
    if (known !== undefined && stamp !== undefined && stamp !== known) onMoved();
    known = stamp ?? '';
    setTimeout(() => void look(), stamp === undefined ? 30 * POLL_MS : POLL_MS).unref();
  };
  void look();
  return () => void (isStopped = true);
}
