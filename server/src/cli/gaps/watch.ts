import { once } from 'node:events';
import { closesGap, overviewOf, type GapEvent, type GapRequest, type GapRun } from '../../gaps';
import { Refusal } from '../../refusal';
import { LiveRuns, watchRoot, type Warmth, type Workspace } from '../../workspace';
import { gapsText, headlines, sinceLines } from './text';
import { Progress } from '../output/progress';
import { paint, printLines, styled } from '../output/terminal';

/** Judges again after each save, until `stop`. */
export async function watchGaps(
  workspace: Workspace,
  request: GapRequest,
  stop: AbortSignal,
  listsAll = false,
): Promise<void> {
  const { root } = workspace;
  const display = new Display(listsAll);
  const failed = new AbortController();
  const signal = AbortSignal.any([stop, failed.signal]);
  let { fresh } = request;
  const judge = async (warmth: Warmth): Promise<void> => {
    const asked = { ...request, fresh, warmUp: true };
    fresh = false;
    await display.show((onEvent) => workspace.findGaps(asked, { ...warmth, signal, onEvent }));
  };
  const runs = new LiveRuns(root, { judge, onError: (error) => failed.abort(error) });
  const watcher = watchRoot(root, (file) => runs.noteChange(file));
  watcher.on('error', (error) => failed.abort(cannotWatch(error)));
  await new Promise<void>((ready) => watcher.once('ready', ready));
  runs.turnOn();
  runs.judgeAgain();
  if (!signal.aborted) await once(signal, 'abort');
  await Promise.all([watcher.close(), runs.turnOff()]);
  failed.signal.throwIfAborted();
}

function cannotWatch(error: unknown): Refusal {
  return new Refusal(
    `The project cannot be watched: ${String(error)}.`,
    "Raise the system's limit of watched files, or give a smaller --root.",
  );
}

/** The first run prints the whole report, and each later one what has changed. */
class Display {
  private gaps?: Set<string>;

  constructor(private readonly listsAll: boolean) {}

  async show(run: (onEvent: (event: GapEvent) => void) => Promise<GapRun>): Promise<void> {
    const progress = new Progress();
    const onEvent = (event: GapEvent): void => {
      if (event.kind === 'verdict' && closesGap(event.mutant) && this.gaps?.delete(event.mutant.id)) {
        const { file, location, label } = event.mutant;
        progress.print([styled`${paint('green', 'closed')} ${file}:${location.start.line} ${label}`]);
      }
      if (!this.gaps || event.kind !== 'gap') progress.show(event);
    };
    try {
      const ended = await run(onEvent).finally(() => progress.clear());
      if (ended.stopped) return;
      this.report(ended);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      printLines(process.stderr, [paint('red', error.message), error.fix]);
    }
    printLines(process.stderr, ['Watching for changes. Ctrl-C ends it.']);
  }

  private report(run: GapRun): void {
    const brief = [...headlines(run, overviewOf(run.results)), ...sinceLines(run)];
    printLines(process.stdout, this.gaps ? brief : gapsText(run, this.listsAll));
    const mutants = Object.values(run.results.files).flatMap((file) => file.mutants);
    this.gaps = new Set(
      mutants.filter(({ status, gap }) => status === 'Survived' && !gap?.minor).map(({ id }) => id),
    );
  }
}
