/** The variable that holds a `WatchedPrograms` as JSON. */
export const WATCH_VARIABLE = 'TS_ORACLE_WATCHED_PROGRAMS';

export interface WatchedPrograms {
  programs: string[];
  /** Gets a `SeenCall` on each line. */
  log: string;
  /** A runner that is seen waits while this file exists, so that its wrapper keeps up what it has started. */
  hold: string;
}

export interface SeenCall {
  program: string;
  args: string[];
  nodeArgs: string[];
  folder: string;
  variables: Record<string, string>;
}
