export const SETTINGS_SECTION = 'tsOracle';

/** Personal choices. What a project decides is in its `ts-oracle.json`. */
export interface Settings {
  gaps: {
    codeLens: boolean;
    diagnostics: boolean;
    /** Absent leaves it to the project. */
    workers?: number;
  };
  /** The Node program that runs the project's tests. */
  nodePath: string;
}
