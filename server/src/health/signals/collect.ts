import type { ExecutedAction } from '../../../../shared/health';
import { Refusal } from '../../refusal';
import { standingFailures } from '../../storage';
import { readBaselines } from './baseline';
import { CHORES } from './chores';
import { readMeasured } from './measured';
import { permissionFor } from '../policy';
import type { ReviewedProject } from '../project';
import type { Signals } from './review-input';

/** Reads the signals, and does the chores that are due and need no approval. */
export async function collectSignals(
  project: ReviewedProject,
): Promise<{ signals: Signals; executed: ExecutedAction[] }> {
  let signals = await readSignals(project);
  const executed: ExecutedAction[] = [];
  for (const chore of CHORES) {
    const { kind } = chore;
    if (permissionFor(kind, project.config) !== 'auto' || !chore.isDue(signals)) continue;
    try {
      const after = await chore.run(project, signals);
      signals = after.signals;
      executed.push({ kind, status: 'done', outcome: after.outcome });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      executed.push({ kind, status: 'failed', outcome: `${error.message} ${error.fix}` });
    }
  }
  return { signals, executed };
}

async function readSignals(project: ReviewedProject): Promise<Signals> {
  const { root, config, sourceFiles, hasOtherLanguages } = project;
  const [types, checks, doctor, content, gaps, stored, failures, unusedCache] = await Promise.all([
    readMeasured(project, 'types'),
    readMeasured(project, 'checks'),
    readMeasured(project, 'doctor'),
    project.content(),
    project.gapReport(),
    readBaselines(root),
    standingFailures(root),
    project.unusedCache(),
  ]);
  const isOutdated = stored.value?.some(({ failing }) => failing && failing.content !== content);
  const baseline: Signals['baseline'] =
    'state' in stored ? stored : { ...stored, state: isOutdated ? 'stale' : 'fresh' };
  return {
    config,
    types,
    checks,
    doctor,
    content,
    sourceFiles,
    hasOtherLanguages,
    gaps,
    baseline,
    failures,
    unusedCache,
  };
}
