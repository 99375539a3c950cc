import { standingFailures, type LoggedFailure } from '../../storage';
import { readBaselines, type Baselines } from './baseline';
import type { Floors } from './floors';
import type { ReviewedProject } from '../project';
import type { ConfigState, GapReport, MeasuredSignals, MeasuredName, SignalReading } from './model';

/** All that a verdict is made from. */
export interface ReviewInput extends Signals {
  time: string;
  /** From the earlier reviews, with this one's counts taken in. */
  floors: Floors;
}

export interface Signals extends MeasuredReadings, Recorded {
  config: ConfigState;
}

type MeasuredReadings = { [Name in MeasuredName]: SignalReading<MeasuredSignals[Name]> };

/** What other commands have left. No chore changes it. */
interface Recorded {
  content: string;
  sourceFiles: number;
  gaps: SignalReading<GapReport>;
  baseline: SignalReading<Baselines>;
  failures: LoggedFailure[];
  unusedCache: string[];
}

export async function readRecorded(project: ReviewedProject): Promise<Recorded> {
  const [content, gaps, stored, failures, unusedCache] = await Promise.all([
    project.content(),
    project.gapReport(),
    readBaselines(project.root),
    standingFailures(project.root),
    project.unusedCache(),
  ]);
  const isOutdated = stored.value?.some(({ failing }) => failing && failing.content !== content);
  const baseline: SignalReading<Baselines> =
    'state' in stored ? stored : { ...stored, state: isOutdated ? 'stale' : 'fresh' };
  return { content, sourceFiles: project.sourceFiles, gaps, baseline, failures, unusedCache };
}
