import type { CancellationToken } from 'vscode-languageserver';
import type { QueueEntry, Review } from '../../../../shared/health';
import { HealthNotification } from '../../../../shared/messages';
import type { Failure } from '../../../../shared/protocol';
import { reject, type TestActions } from '../../health';
import { splitQuoted } from '../../text';
import { approveAction, reviewHealth, type LiveWorkspace } from '../../workspace';
import { signalOf, stringOf, uriOf } from '../protocol/convert';
import { logFailure, runInRoot, showAnswer } from '../protocol/failures';
import type { Runs } from '../gaps/runs';
import type { Session } from '../session';

/** The commands to review, approve and reject. Each review is also sent as a notification. */
export class HealthCommands {
  constructor(
    private readonly session: Session,
    private readonly runs: Runs,
  ) {}

  review([uri]: unknown[], token: CancellationToken): Promise<Review | Failure> {
    return runInRoot(this.session, uri, token, async (workspace) => {
      const review = await this.publish(workspace, signalOf(token));
      showAnswer(this.session, `${review.verdict}: ${splitQuoted(review.why).join('')}`);
      return review;
    });
  }

  approve([uri, id]: unknown[], token: CancellationToken): Promise<QueueEntry | Failure> {
    return runInRoot(this.session, uri, token, (workspace) =>
      this.runs
        .untilStopped(token, (controller) => {
          const options = {
            node: this.session.settings.nodePath,
            signal: AbortSignal.any([controller.signal, workspace.closing]),
          };
          return approveAction(workspace, stringOf(id), this.testActions(workspace, controller), options);
        })
        .finally(() => this.reviewAgain(workspace)),
    );
  }

  reject([uri, id]: unknown[], token: CancellationToken): Promise<QueueEntry | Failure> {
    return runInRoot(this.session, uri, token, (workspace) =>
      reject(workspace.root, stringOf(id), { dryRun: false }).finally(() => this.reviewAgain(workspace)),
    );
  }

  /** The user did not ask for this review, so a failure shows on the health page instead of in a message. */
  async reviewAgain(workspace: LiveWorkspace): Promise<void> {
    try {
      await this.publish(workspace);
    } catch (error) {
      if (workspace.closing.aborted) return;
      await this.send(workspace, {
        failure: await logFailure(this.session.connection, workspace.root, error, null),
      });
    }
  }

  private async publish(workspace: LiveWorkspace, stop?: AbortSignal): Promise<Review> {
    const signal = AbortSignal.any([workspace.closing, ...(stop ? [stop] : [])]);
    const review = await reviewHealth(workspace, { node: this.session.settings.nodePath, signal });
    await this.send(workspace, { review });
    return review;
  }

  private async send(
    { root }: LiveWorkspace,
    news: { review: Review } | { failure: Failure },
  ): Promise<void> {
    // The client may have gone meanwhile.
    await this.session.connection
      .sendNotification(HealthNotification, { uri: uriOf(root), ...news })
      .catch(() => undefined);
  }

  private testActions(workspace: LiveWorkspace, controller: AbortController): TestActions {
    return {
      runGaps: async (files) => {
        const target = { workspace, name: 'the workspace', targets: files.map((path) => ({ path })) };
        return (await this.runs.judge(target, controller)).summary;
      },
      rerunBaseline: async (folders) => {
        const request = { folders, node: this.session.settings.nodePath };
        await workspace.runs.inTurn(controller.signal, (signal) => workspace.rerunBaselines(request, signal));
      },
    };
  }
}
