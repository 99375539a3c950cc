// The commands to review, approve and reject. Each review is also sent as a notification.
import type { CancellationToken } from 'vscode-languageserver';
import type { QueueEntry, Review } from '../../../../shared/health';
import { HealthNotification } from '../../../../shared/messages';
import type { Failure, HealthUpdate } from '../../../../shared/protocol';
import { reject as rejectAction, type TestActions } from '../../health';
import { splitQuoted } from '../../text';
import { approveAction, reviewHealth, type LiveWorkspace } from '../../workspace';
import { signalOf, stringOf, uriOf } from '../protocol/convert';
import { logFailure, runInRoot, showAnswer } from '../protocol/failures';
import type { Runs } from '../gaps/runs';
import type { Session } from '../session';

export function review(
  session: Session,
  [uri]: unknown[],
  token: CancellationToken,
): Promise<Review | Failure> {
  return runInRoot(session, uri, token, async (workspace) => {
    const found = await publish(session, workspace, AbortSignal.any([workspace.closing, signalOf(token)]));
    showAnswer(session, `${found.verdict}: ${splitQuoted(found.why).join('')}`);
    return found;
  });
}

export function approve(
  session: Session,
  runs: Runs,
  [uri, id]: unknown[],
  token: CancellationToken,
): Promise<QueueEntry | Failure> {
  const run = (workspace: LiveWorkspace, controller: AbortController): Promise<QueueEntry> => {
    const node = session.settings.nodePath;
    const tests: TestActions = {
      async runGaps(files) {
        const target = { workspace, name: 'the workspace', targets: files.map((path) => ({ path })) };
        return (await runs.judge(target, controller)).summary;
      },
      async rerunBaseline(folders) {
        await workspace.runs.inTurn(controller.signal, (signal) =>
          workspace.rerunBaselines({ folders, node }, signal),
        );
      },
    };
    const signal = AbortSignal.any([controller.signal, workspace.closing]);
    return approveAction(workspace, stringOf(id), tests, {
      node,
      native: session.settings.checks.native,
      signal,
    });
  };
  return runInRoot(session, uri, token, (workspace) =>
    runs
      .untilStopped(token, (controller) => run(workspace, controller))
      .finally(() => reviewAgain(session, workspace)),
  );
}

export function reject(
  session: Session,
  [uri, id]: unknown[],
  token: CancellationToken,
): Promise<QueueEntry | Failure> {
  return runInRoot(session, uri, token, (workspace) =>
    rejectAction(workspace.root, stringOf(id)).finally(() => reviewAgain(session, workspace)),
  );
}

/** The user did not ask for this review, so a failure shows on the health page instead of in a message. */
export async function reviewAgain(session: Session, workspace: LiveWorkspace): Promise<void> {
  const { root, closing } = workspace;
  try {
    await publish(session, workspace, closing);
  } catch (error) {
    if (closing.aborted) return;
    await send(session, {
      uri: uriOf(root),
      failure: await logFailure(session.connection, root, error, null),
    });
  }
}

async function publish(session: Session, workspace: LiveWorkspace, signal: AbortSignal): Promise<Review> {
  const { nodePath: node, checks } = session.settings;
  const found = await reviewHealth(workspace, { node, native: checks.native, signal });
  await send(session, { uri: uriOf(workspace.root), review: found });
  return found;
}

function send({ connection }: Session, update: HealthUpdate): Promise<void> {
  // The client may have gone meanwhile.
  return connection.sendNotification(HealthNotification, update).catch(() => undefined);
}
