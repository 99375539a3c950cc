import { isDeepStrictEqual } from 'node:util';
import { SIGNAL_NAMES, type Review } from '../../../shared/health';
import { isOfLaterRelease } from '../storage';
import { advanceFloors, floorsSchema, NO_FLOORS } from './signals/floors';
import { exclusively, healthPath, readStored, store } from './folder';
import { hotFiles } from './hot-files';
import { foldItems, itemsAfter } from './queue/items';
import { readItems, readQueue } from './queue/journals';
import { collectSignals } from './signals/collect';
import type { ReviewedProject } from './project';
import { foldDuplicates, queueAfter } from './queue/entries';
import type { ReviewInput, Signals } from './signals/review-input';
import { shownEntries, shownItems } from './queue/shown';
import { describeSignal } from './signals/summaries';
import { conclusionFrom, type Conclusion } from './conclusion';
import { logVerdict, readVerdicts, trendOf, type LoggedVerdict } from './verdict-log';

const FLOORS = 'floors.json';
/** Used when a later release has written `floors.json`. Floors cannot be measured again, so each release keeps its own. */
const FLOORS_BESIDE_LATER = 'floors-1.json';

/** Does the chores, runs the detectors, queues what needs approval, and logs the result. A dry run writes nothing. */
export async function runReview(project: ReviewedProject): Promise<Review> {
  const { root, dryRun } = project;
  const { signals, executed } = await collectSignals(project);
  const conclude = async (): Promise<Review> => {
    const [model, queue, items, earlier] = await Promise.all([
      withHistory(root, signals, { dryRun }),
      readQueue(root),
      readItems(root),
      readVerdicts(root),
    ]);
    const conclusion = conclusionFrom(model);
    const { time } = model;
    const logged = toLog(model, conclusion);
    const known = new Set(queue.all.map(({ id }) => id));
    if (!dryRun) {
      queue.update(foldDuplicates(queue.all, time));
      queue.update(queueAfter(queue.all, conclusion, time));
      items.update(foldItems(items.all));
      items.update(itemsAfter(items.all, conclusion, time));
      await Promise.all([queue.save(), items.save(), logVerdict(root, logged)]);
    }
    return {
      verdict: conclusion.verdict,
      why: conclusion.why,
      time,
      gaps: conclusion.gaps,
      recommendedActions: conclusion.recommendedActions.map(({ targets: _, ...action }) => action),
      executed: dryRun ? [] : executed,
      queued: queue.all.filter(({ id }) => !known.has(id)),
      ...shownEntries(queue.all),
      items: shownItems(items.all),
      signals: SIGNAL_NAMES.map((name) => describeSignal(model, name)),
      hotFiles: hotFiles(model),
      trend: trendOf([...earlier, logged]),
    };
  };
  return dryRun ? conclude() : exclusively(root, conclude);
}

/** Adds the floors and the time to the signals. Except in a dry run, the caller must hold the lock. */
export async function withHistory(
  root: string,
  signals: Signals,
  { dryRun }: { dryRun: boolean },
): Promise<ReviewInput> {
  const file = (await isOfLaterRelease(healthPath(root, FLOORS))) ? FLOORS_BESIDE_LATER : FLOORS;
  const { value: earlier = NO_FLOORS } = await readStored(root, file, floorsSchema);
  const time = new Date().toISOString();
  const floors = advanceFloors(earlier, {
    ignores: signals.checks.value?.ignores.count,
    report: signals.gaps.value,
    time,
  });
  if (!dryRun && !isDeepStrictEqual(floors, earlier)) await store(root, file, floors);
  return { ...signals, floors, time };
}

function toLog(
  { time, content, types, checks, gaps: report }: ReviewInput,
  { verdict, why, gaps }: Conclusion,
): LoggedVerdict {
  const figures = {
    typeErrors: types.value?.files ? types.value.errors.count : undefined,
    findings: checks.value?.unknown ? undefined : checks.value?.introduced.count,
    gaps: report.value?.gaps.count,
  };
  return { time, content, verdict, why, gaps: gaps.map(({ id, severity }) => ({ id, severity })), figures };
}
