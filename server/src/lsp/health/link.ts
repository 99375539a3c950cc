import type { CancellationToken } from 'vscode-languageserver';
import type { QueueEntry, Review } from '../../../../shared/health';
import { HealthNotification } from '../../../../shared/messages';
import type { Failure } from '../../../../shared/protocol';
import { reject, type TestActions } from '../../health';
import { splitQuoted } from '../../text';
import { approveAction, reviewHealth, type LiveWorkspace } from '../../workspace';
import { cancelled, signalOf, uriOf } from '../protocol/convert';
import { logFailure, showAnswer, showFailure } from '../protocol/failures';
import type { Runs } from '../gaps/runs';
import type { Session } from '../session';

/** Reviews, and the decisions on what they queue. Each review is also sent as a notification. */
export class HealthLink {
  constructor(
    private readonly session: Session,
    private readonly runs: Runs,
  ) {}

  review(commandArguments: unknown[], token: CancellationToken): Promise<Review | Failure> {
    return this.asked(commandArguments, token, async (workspace) => {
      const review = await this.publish(workspace, signalOf(token));
      showAnswer(this.session, `${review.verdict}: ${splitQuoted(review.why).join('')}`);
      return review;
    });
  }

  approve(commandArguments: unknown[], token: CancellationToken): Promise<QueueEntry | Failure> {
    return this.asked(commandArguments, token, (workspace, id) =>
      this.runs
        .untilStopped(token, (controller) => {
          const options = {
            node: this.session.settings.nodePath,
            signal: AbortSignal.any([controller.signal, workspace.closing]),
          };
          return approveAction(workspace, id, this.testActions(workspace, controller), options);
        })
        .finally(() => this.reviewAgain(workspace)),
    );
  }

  reject(commandArguments: unknown[], token: CancellationToken): Promise<QueueEntry | Failure> {
    return this.asked(commandArguments, token, (workspace, id) =>
      reject(workspace.root, id, { dryRun: false }).finally(() => this.reviewAgain(workspace)),
    );
  }

  /** Unasked, so a failure goes to the page and not into a message. */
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

  private async asked<Result>(
    [uri, id]: unknown[],
    token: CancellationToken,
    work: (workspace: LiveWorkspace, id: string) => Promise<Result>,
  ): Promise<Result | Failure> {
    let workspace: LiveWorkspace | undefined;
    try {
      workspace = this.session.roots.named(uri);
      return await work(workspace, typeof id === 'string' ? id : '');
    } catch (error) {
      if (token.isCancellationRequested) throw cancelled();
      return showFailure(this.session.connection, workspace?.root, error, null);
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
