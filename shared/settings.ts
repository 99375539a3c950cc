export const SETTINGS_SECTION = 'tsOracle';

/** Personal choices. What a project decides is in its `ts-oracle.json`. */
export interface Settings {
  gaps: {
    codeLens: boolean;
    diagnostics: boolean;
    hover: boolean;
    /** A survivor that the compiler would reject is no gap. */
    types: boolean;
    /** After a run, each save judges again what it affects. */
    live: boolean;
    /** Weak kills are gaps too. */
    strict: boolean;
    /** Absent leaves it to the project. */
    workers?: number;
  };
  types: {
    /** The compiler's errors. */
    diagnostics: boolean;
    findings: boolean;
    hover: boolean;
    completions: boolean;
  };
  checks: {
    /** Also show findings that already existed at `HEAD`, as hints. */
    inherited: boolean;
  };
  health: {
    /** Once a folder has been reviewed, each change reviews it again. */
    auto: boolean;
  };
  /** Set by the client if other TypeScript support is active. Hovers and completions then only add to it. */
  besideTypeScript: boolean;
  /** Set by our own extension, which has a Gaps view, copies prompts, and follows links to commands. */
  ownClient: boolean;
  /** The Node program that runs the project's tests. */
  nodePath: string;
}
