/** What a fresh run of `ng test` is told. */
export interface FreshSettings {
  /** The folder of Angular's command line. */
  home: string;
  report: string;
  /** Absent for all test files. */
  files?: string[];
  stopsAtFailure: boolean;
  mayFindNone: boolean;
}
