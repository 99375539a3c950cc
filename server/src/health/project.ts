import type { ConfigState, GapReport, MeasuredSignals, MeasuredName, SignalReading } from './signals/model';

/** `basis` stands for all that the value depends on. */
interface Measurement<Value> {
  value: Value;
  basis: string;
}

export interface SignalSource<Value> {
  measure(earlier?: Value): Promise<Measurement<Value>>;
  /** Much quicker than to measure again. */
  isCurrent(basis: string): Promise<boolean>;
}

/** What a review may read and do of a project, for one review. */
export interface ReviewedProject {
  root: string;
  config: ConfigState;
  sources: { [Name in MeasuredName]: SignalSource<MeasuredSignals[Name]> };
  /** A digest of the code and the configs as they are. */
  content(): Promise<string>;
  gapReport(): Promise<SignalReading<GapReport>>;
  /** How many files a run on everything would take. */
  sourceFiles: number;
  /** Absolute paths in the cache that nothing will read again. */
  unusedCache(): Promise<string[]>;
}

/** The actions that run the project's tests. Each refuses where the tests fail. */
export interface TestActions {
  /** With no files, on everything. It says what it found. */
  runGaps(files: string[]): Promise<string>;
  /** For the packages in these root-relative folders. */
  rerunBaseline(folders: string[]): Promise<void>;
}
