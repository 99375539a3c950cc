// The actions that need no approval: they run no test, and write only below .ts-oracle.
import { rm } from 'node:fs/promises';
import type { ActionKind } from '../../../../shared/health-policy';
import { plural } from '../../text';
import { measure } from './measured';
import type { ReviewedProject } from '../project';
import type { Signals } from './review-input';
import { describeSignal } from './summaries';
import type { MeasuredName } from './model';

interface Chore {
  kind: ActionKind;
  summary: string;
  isDue(signals: Signals): boolean;
  /** Returns the updated signals. */
  run(project: ReviewedProject, signals: Signals): Promise<{ signals: Signals; outcome: string }>;
}

export const CHORES: Chore[] = [
  refreshing('doctor', 'validate-config', 'Check the config and the set-up'),
  refreshing('checks', 'refresh-checks', 'Check what has changed since the last commit'),
  refreshing('types', 'refresh-types', "Ask the project's compiler for its errors"),
  {
    kind: 'prune-cache',
    summary: 'Remove unused files from the cache',
    isDue: ({ unusedCache }) => unusedCache.length > 0,
    async run({ dryRun }, signals) {
      if (!dryRun) for (const file of signals.unusedCache) await rm(file, { force: true });
      const outcome = `Removed ${plural(signals.unusedCache.length, 'file')}.`;
      return { signals: { ...signals, unusedCache: [] }, outcome };
    },
  },
];

function refreshing(name: MeasuredName, kind: ActionKind, summary: string): Chore {
  return {
    kind,
    summary,
    isDue: (signals) => signals[name].state !== 'fresh',
    async run(project, before) {
      const signals = { ...before, [name]: await measure(project, name, before[name]) };
      return { signals, outcome: describeSignal(signals, name).text };
    },
  };
}
