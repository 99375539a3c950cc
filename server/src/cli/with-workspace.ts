import { Workspace } from '../workspace';
import { EXIT } from './output/outcome';

/** Disposes of the workspace afterwards, because its threads would keep the process alive. */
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

/** Turns Ctrl-C into an abort signal, so that the work can save its results before the process ends. */
export function untilStopped<Result>(
  root: string,
  work: (workspace: Workspace, stop: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  // A second Ctrl-C exits at once, and the test runner then ends itself. Not `once`: the lock libraries end the process when
  // theirs are the only listeners left.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => (stop.signal.aborted ? process.exit(EXIT.refused) : stop.abort()));
  return withWorkspace(root, (workspace) => work(workspace, stop.signal));
}
