import type { LoggedFailure } from '../../storage';
import type { Baselines } from './baseline';
import type { Floors } from './floors';
import type { ConfigState, GapReport, MeasuredSignals, MeasuredName, SignalReading } from './model';

/** Everything that a review's conclusion is computed from. */
export interface ReviewInput extends Signals {
  time: string;
  /** The floors of earlier reviews, updated with this review's counts. */
  floors: Floors;
}

type MeasuredReadings = { [Name in MeasuredName]: SignalReading<MeasuredSignals[Name]> };

/** Chores take the measured readings. Other commands have stored the rest. */
export interface Signals extends MeasuredReadings {
  config: ConfigState;
  content: string;
  sourceFiles: number;
  /** It has code that the rules read, and that has no mutants. */
  hasOtherLanguages: boolean;
  gaps: SignalReading<GapReport>;
  baseline: SignalReading<Baselines>;
  failures: LoggedFailure[];
  unusedCache: string[];
}
