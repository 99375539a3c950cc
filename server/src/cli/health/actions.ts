import { HEALTH_VERDICTS, type HealthVerdict } from '../../../../shared/health';
import { headline, overviewOf } from '../../gaps';
import * as health from '../../health';
import { loadConfig } from '../../config';
import { Refusal } from '../../refusal';
import { plural } from '../../text';
import { approveAction, reviewHealth, type Workspace } from '../../workspace';
import { entryLines, gapsText, pendingText, reviewText, statusText, intervalLine } from './text';
import { EXIT, printResult, type CommonOptions } from '../output/outcome';
import { withProgress } from '../output/progress';
import { paint, printLines } from '../output/terminal';
import { untilStopped } from '../with-workspace';

interface HealthOptions extends CommonOptions {
  dryRun?: boolean;
  failOn?: HealthVerdict;
  interval?: number;
}

const DEFAULT_INTERVAL_SECONDS = 300;
const node = process.execPath;

export async function review(root: string, options: HealthOptions): Promise<number> {
  const { dryRun } = options;
  const found = await untilStopped(root, (workspace, signal) =>
    reviewHealth(workspace, { node, signal, dryRun }),
  );
  printResult(options, found, reviewText(found, { dryRun }));
  return exitFor(found.verdict, options);
}

export async function gaps(root: string, options: HealthOptions): Promise<number> {
  const found = await untilStopped(root, (workspace, signal) =>
    reviewHealth(workspace, { node, signal, dryRun: true }),
  );
  printResult(options, { verdict: found.verdict, gaps: found.gaps }, gapsText(found));
  return exitFor(found.verdict, options);
}

export async function status(root: string, options: HealthOptions): Promise<number> {
  const found = await health.readStatus(root);
  return printResult(options, found, statusText(found));
}

export async function pending(root: string, options: HealthOptions): Promise<number> {
  const found = await health.readStatus(root);
  return printResult(options, { pending: found.pending }, pendingText(found.pending));
}

export async function approve(root: string, options: HealthOptions, [id = '']: string[]): Promise<number> {
  const { dryRun } = options;
  const entry = await untilStopped(root, (workspace, signal) =>
    approveAction(workspace, id, testActions(workspace, signal), { node, signal, dryRun }),
  );
  printResult(options, entry, entryLines(entry, options));
  return dryRun || entry.status === 'done' || entry.status === 'closed' ? EXIT.done : EXIT.refused;
}

export async function reject(root: string, options: HealthOptions, [id = '']: string[]): Promise<number> {
  const entry = await health.reject(root, id, options);
  return printResult(options, entry, entryLines(entry, options));
}

export async function reconcile(root: string, options: HealthOptions): Promise<number> {
  const counts = await health.reconcile(root, options);
  const what = `${plural(counts.folded, 'duplicate')} folded, ${plural(counts.superseded, 'old action')} superseded.`;
  return printResult(options, counts, [options.dryRun ? `${what} Nothing was written.` : what]);
}

export async function start(root: string, options: HealthOptions): Promise<number> {
  if (health.isSwitchedOff())
    return printResult(options, { status: 'off' }, [
      'TS_ORACLE_HEALTH is "off", so no reviews were started.',
    ]);
  const seconds = options.interval ?? (await intervalOf(root));
  await untilStopped(root, (workspace, signal) =>
    health.reviewOnInterval(root, seconds, signal, async () => {
      const line = await reviewHealth(workspace, { node, signal }).then(
        (found) => intervalLine(found),
        // A refusal, such as for a full disk, may be resolved by the next review, so it does not end the loop.
        (error: unknown) =>
          error instanceof Refusal ? paint('red', `${error.message} ${error.fix}`) : Promise.reject(error),
      );
      if (!signal.aborted) printLines(process.stderr, [line]);
    }),
  );
  return printResult(options, { status: 'stopped' }, []);
}

/** An invalid config is ignored here, because the reviews report it. */
async function intervalOf(root: string): Promise<number> {
  const config = await loadConfig(root).catch(() => undefined);
  return config?.health?.intervalSeconds ?? DEFAULT_INTERVAL_SECONDS;
}

function testActions(workspace: Workspace, signal: AbortSignal): health.TestActions {
  return {
    async runGaps(files) {
      const request = { node, targets: files.map((path) => ({ path })) };
      const run = await withProgress((onEvent) => workspace.findGaps(request, { signal, onEvent }));
      return [headline(overviewOf(run.results)), ...run.notes].join(' ');
    },
    rerunBaseline: (folders) => workspace.rerunBaselines({ folders, node }, signal),
  };
}

function exitFor(verdict: HealthVerdict, { failOn }: HealthOptions): number {
  return failOn && HEALTH_VERDICTS.indexOf(verdict) >= HEALTH_VERDICTS.indexOf(failOn)
    ? EXIT.findings
    : EXIT.done;
}
