import { standingFailures, type LoggedFailure } from '../../storage';
import { readBaselines, type Baselines } from './baseline';
import type { Floors } from './floors';
import type { ReviewedProject } from '../project';
import type { ConfigState, GapReport, MeasuredSignals, MeasuredName, SignalReading } from './model';

/** Everything that a review's conclusion is computed from. */
export interface ReviewInput extends Signals {
  time: string;
  /** The floors of earlier reviews, updated with this review's counts. */
  floors: Floors;
}

export interface Signals extends MeasuredReadings, Recorded {
  config: ConfigState;
}

type MeasuredReadings = { [Name in MeasuredName]: SignalReading<MeasuredSignals[Name]> };

/** The signals that other commands have stored. Chores do not measure them. */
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
