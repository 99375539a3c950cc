import type { ConfigState, GapReport, MeasuredSignals, MeasuredName, SignalReading } from './signals/model';

/** `basis` is a digest of everything that the value depends on. */
interface Measurement<Value> {
  value: Value;
  basis: string;
}

export interface SignalSource<Value> {
  measure(earlier?: Value): Promise<Measurement<Value>>;
  /** Much quicker than measuring again. */
  isCurrent(basis: string): Promise<boolean>;
}

/** One review's access to the project. */
export interface ReviewedProject {
  root: string;
  config: ConfigState;
  /** A dry run writes nothing, and keeps what it measures in memory. */
  dryRun: boolean;
  sources: { [Name in MeasuredName]: SignalSource<MeasuredSignals[Name]> };
  /** A digest of the code and the configs as they are. */
  content(): Promise<string>;
  gapReport(): Promise<SignalReading<GapReport>>;
  /** The number of source files that a full run would judge. */
  sourceFiles: number;
  /** It has code that the rules read, and that has no mutants. */
  hasOtherLanguages: boolean;
  /** Absolute paths in the cache that nothing will read again. */
  unusedCache(): Promise<string[]>;
}

/** The actions that run the project's tests. Each refuses where the tests fail. */
export interface TestActions {
  /** An empty list means all files. Returns a summary of the run. */
  runGaps(files: string[]): Promise<string>;
  /** For the packages in these root-relative folders. */
  rerunBaseline(folders: string[]): Promise<void>;
}
