import type { ExecutedAction } from '../../../../shared/health';
import { Refusal } from '../../refusal';
import { CHORES } from './chores';
import { readMeasured } from './measured';
import { permissionFor } from '../policy';
import type { ReviewedProject } from '../project';
import { readRecorded, type Signals } from './review-input';

/** Reads the signals, and does the chores that are due and need no approval. A dry run keeps their results in memory. */
export async function collectSignals(
  project: ReviewedProject,
  options: { dryRun: boolean },
): Promise<{ signals: Signals; executed: ExecutedAction[] }> {
  const { config } = project;
  const [types, checks, doctor, recorded] = await Promise.all([
    readMeasured(project, 'types'),
    readMeasured(project, 'checks'),
    readMeasured(project, 'doctor'),
    readRecorded(project),
  ]);
  let signals: Signals = { config, types, checks, doctor, ...recorded };
  const executed: ExecutedAction[] = [];
  for (const chore of CHORES) {
    const { kind } = chore;
    if (permissionFor(kind, config) !== 'auto' || !chore.isDue(signals)) continue;
    try {
      const after = await chore.run(project, signals, options);
      signals = after.signals;
      executed.push({ kind, status: 'done', outcome: after.outcome });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      executed.push({ kind, status: 'failed', outcome: `${error.message} ${error.fix}` });
    }
  }
  return { signals, executed };
}
