import { isDeepStrictEqual } from 'node:util';
import type { Review } from '../../../shared/health';
import { isOfLaterRelease } from '../storage';
import { advanceFloors, floorsSchema, NO_FLOORS } from './floors';
import { exclusively, healthPath, readStored, store } from './folder';
import { hotFiles } from './hot-files';
import { foldItems, itemsAfter } from './items';
import { readItems, readQueue } from './journals';
import { observe } from './observe';
import type { Project } from './project';
import { foldDuplicates, queueAfter } from './queue';
import type { ReadModel, Signals } from './read-model';
import { shownEntries, shownItems } from './shown';
import { describeSignals } from './signal-summaries';
import { synthesise, type Judgement } from './synthesis';
import { logVerdict, readVerdicts, trendOf, type LoggedVerdict } from './verdict-log';

const FLOORS = 'floors.json';
/** Floors cannot be measured again, so where two releases share a project, each keeps its own. */
const FLOORS_BESIDE_LATER = 'floors-1.json';

/** One review: it does the chores, judges, queues what needs approval, and logs the verdict. A dry run writes nothing. */
export async function tick(project: Project, { dryRun }: { dryRun: boolean }): Promise<Review> {
  const { root } = project;
  const { signals, executed } = await observe(project, { dryRun });
  const conclude = async (): Promise<Review> => {
    const [model, queue, items, earlier] = await Promise.all([
      withHistory(root, signals, { dryRun }),
      readQueue(root),
      readItems(root),
      readVerdicts(root),
    ]);
    const judgement = synthesise(model);
    const { time } = model;
    const logged = toLog(model, judgement);
    const known = new Set(queue.all.map(({ id }) => id));
    if (!dryRun) {
      queue.take(foldDuplicates(queue.all, time));
      queue.take(queueAfter(queue.all, judgement, time));
      items.take(foldItems(items.all));
      items.take(itemsAfter(items.all, judgement, time));
      await Promise.all([queue.save(), items.save(), logVerdict(root, logged)]);
    }
    return {
      verdict: judgement.verdict,
      why: judgement.why,
      time,
      gaps: judgement.gaps,
      recommendedActions: judgement.recommendedActions.map(({ targets: _, ...action }) => action),
      executed: dryRun ? [] : executed,
      queued: queue.all.filter(({ id }) => !known.has(id)),
      ...shownEntries(queue.all),
      items: shownItems(items.all),
      signals: describeSignals(model),
      hotFiles: hotFiles(model),
      trend: trendOf([...earlier, logged]),
    };
  };
  return dryRun ? conclude() : exclusively(root, conclude);
}

/** Unless it is a dry run, the caller holds the lock. */
export async function withHistory(
  root: string,
  signals: Signals,
  { dryRun }: { dryRun: boolean },
): Promise<ReadModel> {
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
  { time, content, types, checks, gaps: report }: ReadModel,
  { verdict, why, gaps }: Judgement,
): LoggedVerdict {
  const figures = {
    typeErrors: types.value?.files ? types.value.errors.count : undefined,
    findings: checks.value?.unknown ? undefined : checks.value?.introduced.count,
    gaps: report.value?.gaps.count,
  };
  return { time, content, verdict, why, gaps: gaps.map(({ id, severity }) => ({ id, severity })), figures };
}
