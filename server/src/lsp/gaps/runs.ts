import { WorkDoneProgressReporter, type CancellationToken } from 'vscode-languageserver/node';
import { showControls } from '../../../../shared/escape';
import type { RunOutcome } from '../../../../shared/protocol';
import { countsOf, progressLine, testName, type GapEvent, type GapRun } from '../../gaps';
import type { RunObserver } from '../../workspace';
import { abortWhenCancelled } from '../protocol/convert';
import { showAnswer, showFailure } from '../protocol/failures';
import { runOptions } from './live';
import { failingTestIn, showNotes } from './run-messages';
import type { RunTarget } from './run-target';
import type { Session } from '../session';
import { describeCounts } from './wording';

const PROGRESS_EVERY_MS = 100;

/** The runs that the client has asked for and that have not ended. */
export class Runs {
  private readonly active = new Set<AbortController>();

  constructor(private readonly session: Session) {}

  get isBusy(): boolean {
    return this.active.size > 0;
  }

  findGaps(
    resolve: () => Promise<RunTarget>,
    token: CancellationToken,
    attached: WorkDoneProgressReporter,
  ): Promise<RunOutcome> {
    return this.untilStopped(token, async (controller) => {
      let target: RunTarget | undefined;
      try {
        target = await resolve();
        const outcome = await this.judge(target, controller, attached);
        showAnswer(this.session, outcome.summary);
        return outcome;
      } catch (error) {
        const test = target && (await failingTestIn(this.session, target.workspace, error));
        return showFailure(this.session.connection, target?.workspace.root, error, 'gaps', test);
      }
    });
  }

  /** For work that the Stop command ends. */
  async untilStopped<Result>(
    token: CancellationToken,
    work: (controller: AbortController) => Promise<Result>,
  ): Promise<Result> {
    const controller = new AbortController();
    this.active.add(controller);
    abortWhenCancelled(controller, token);
    return work(controller).finally(() => this.active.delete(controller));
  }

  stopAll(): void {
    for (const controller of this.active) controller.abort();
    for (const workspace of this.session.roots.all) workspace.runs.stop();
  }

  /** Undefined if the client declines. The run then goes on without a progress bar. */
  private async createProgress(controller: AbortController): Promise<WorkDoneProgressReporter | undefined> {
    const progress = await this.session.connection.window.createWorkDoneProgress().catch(() => undefined);
    if (progress) abortWhenCancelled(controller, progress.token);
    return progress;
  }

  async withProgress<Result>(
    title: string,
    controller: AbortController,
    attached: WorkDoneProgressReporter | undefined,
    run: (observer: RunObserver) => Promise<Result>,
  ): Promise<Result> {
    const progress =
      !attached || WorkDoneProgressReporter.isNullInstance(attached)
        ? await this.createProgress(controller)
        : attached;
    progress?.begin(showControls(title), 0, 'waiting to start', true);
    return run({ signal: controller.signal, onEvent: reportProgress(progress) }).finally(() =>
      progress?.done(),
    );
  }

  async judge(
    { workspace, targets, since, name, strict, fresh }: RunTarget,
    controller: AbortController,
    attached?: WorkDoneProgressReporter,
  ): Promise<Extract<RunOutcome, { summary: string }>> {
    const { connection, settings } = this.session;
    const request = {
      ...runOptions(settings),
      targets,
      since,
      fresh,
      strict: strict || settings.gaps.strict,
    };
    const wholeErrors = new Map<string, string | undefined>();
    const run = await this.withProgress(`Finding gaps in ${name}`, controller, attached, (observer) =>
      workspace.queueRun(request, {
        ...observer,
        onEvent(event) {
          if (event.kind === 'failing') wholeErrors.set(testName(event.test), event.wholeError);
          observer.onEvent?.(event);
        },
      }),
    );
    if (run) await showNotes(this.session, workspace, run, wholeErrors);
    const outcome = outcomeOf(showControls(name), run);
    connection.console.info(outcome.summary);
    return outcome;
  }
}

function reportProgress(progress: WorkDoneProgressReporter | undefined): (event: GapEvent) => void {
  let last = { phase: '', time: 0 };
  return (event) => {
    if (event.kind !== 'progress') return;
    const { phase, done, total } = event;
    if (phase === last.phase && done < total && performance.now() - last.time < PROGRESS_EVERY_MS) return;
    last = { phase, time: performance.now() };
    const isJudging = phase === 'mutants' || phase === 'verify';
    progress?.report(isJudging ? (100 * done) / Math.max(total, 1) : 0, progressLine(event));
  };
}

function outcomeOf(name: string, run: GapRun | undefined): Extract<RunOutcome, { summary: string }> {
  if (!run || (run.stopped && !run.reports)) {
    return { status: 'stopped', gaps: 0, summary: `${name}: stopped before the first verdict.` };
  }
  const counts = countsOf(Object.values(run.results.files));
  const parts = describeCounts(counts, run.results.leftOut.length);
  return {
    status: run.stopped ? 'stopped' : 'done',
    gaps: counts.gaps,
    summary: `${name}: ${run.stopped ? 'stopped with ' : ''}${parts.join(', ').toLowerCase()}.`,
  };
}
