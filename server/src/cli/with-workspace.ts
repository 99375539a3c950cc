import { Workspace } from '../workspace';
import { EXIT } from './output/outcome';

/** Its threads end with the work, so that the process can. */
export async function withWorkspace<Result>(
  root: string,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const workspace = new Workspace(root);
  try {
    return await work(workspace);
  } finally {
    workspace.dispose();
  }
}

/** For work that keeps what it has done when Ctrl-C stops it. */
export function untilStopped<Result>(
  root: string,
  work: (workspace: Workspace, stop: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  // A second Ctrl-C ends us at once, and the runner then ends itself. With `once`, the libraries that
  // remove locks would find themselves the only listeners, and end us at the first.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => (stop.signal.aborted ? process.exit(EXIT.refused) : stop.abort()));
  return withWorkspace(root, (workspace) => work(workspace, stop.signal));
}
