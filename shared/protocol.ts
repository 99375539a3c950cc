// What the server offers beyond standard LSP.
import { NotificationType, RequestType, RequestType0, type Range } from 'vscode-languageserver-protocol';

/** Run with `workspace/executeCommand`. */
export const ServerCommand = {
  /** `[uri, range?, functionName?]`, answered with a `RunOutcome` when the run ends. */
  findGaps: 'ts-oracle.findGaps',
  /** `[uri, mutantIds]`, as a gap's lens gives them. */
  showGap: 'ts-oracle.showGap',
  stop: 'ts-oracle.stop',
} as const;

/** By the time the server answers with a failure, it has shown it to the user. */
export type Failure =
  { status: 'refused'; cause: string; fix: string } | { status: 'crashed'; cause: string; log?: string };

export type RunOutcome = { status: 'done' | 'stopped'; gaps: number; summary: string } | Failure;

export interface TestLink {
  name: string;
  /** Root-relative, for display. */
  file: string;
  uri: string;
  range: Range;
}

export interface MutantDetails {
  id: string;
  label: string;
  operator: string;
  /** Where the mutant is in the judged text. */
  range: Range;
  /** The judged text with the mutant in it. */
  mutated: string;
  reached: boolean;
  tests: TestLink[];
}

export interface GapDetails {
  /** The text that was judged, whatever the file holds by now. */
  source: string;
  mutants: MutantDetails[];
}

export const GapDetailsRequest = new RequestType<{ uri: string; ids: string[] }, GapDetails | null, void>(
  'ts-oracle/gapDetails',
);

/** The URI of a workspace folder's `summary.md`, once a run has written it. */
export const ReportRequest = new RequestType<{ uri: string }, string | null, void>('ts-oracle/report');

/** What was detected in each workspace folder, as plain text. */
export const DoctorRequest = new RequestType0<string, void>('ts-oracle/doctor');

/** The `source` of every diagnostic. The compiler's have a number as their `code`, and the rest a name. */
export const DIAGNOSTIC_SOURCE = 'ts-oracle';

export type CompilerStatus =
  | {
      status: 'ready';
      version: string;
      /** Absent when no config applies. `name` is root-relative. */
      config?: { uri: string; name: string; includesFile: boolean; isBroken: boolean };
    }
  /** Its first check has begun, which may have to load a whole project. */
  | { status: 'loading' }
  | { status: 'off' }
  | Failure;

/** Who answers for an open document. Sent before its first check, and after each. */
export const CompilerStatusNotification = new NotificationType<{ uri: string; compiler: CompilerStatus }>(
  'ts-oracle/compilerStatus',
);

/** Answered once the document's diagnostics take in every change that the server has heard of. */
export const CheckedRequest = new RequestType<{ uri: string }, null, void>('ts-oracle/checked');
