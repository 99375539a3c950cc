/** The variable that holds a `Watch` as JSON. */
export const WATCH_VARIABLE = 'TS_ORACLE_WATCH';

/** Without it, only the checks are skipped. */
export interface Watch {
  /** The runners, which report their call and run no test. */
  programs: string[];
  /** Gets a `SeenCall` on each line. */
  log: string;
  /** The call with this number waits while the file exists, so that the script keeps up what it has started. */
  hold?: { file: string; call: number };
}

export interface SeenCall {
  program: string;
  args: string[];
  nodeArgs: string[];
  folder: string;
  variables: Record<string, string>;
}
