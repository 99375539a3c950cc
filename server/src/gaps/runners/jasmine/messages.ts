/** Holds `FreshRunSettings` as JSON. Without it, jasmine becomes a test worker. */
export const FRESH_RUN_VARIABLE = 'TS_ORACLE_JASMINE';

export interface FreshRunSettings {
  /** Where to write a `Reported`. */
  report: string;
  bails: boolean;
}
