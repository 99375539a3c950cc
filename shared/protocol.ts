// The server's commands, and what its own messages carry.
import type { Command, Range } from 'vscode-languageserver-protocol';
import type { Review } from './health';

export const SETTINGS_SECTION = 'tsOracle';

/** Run with `workspace/executeCommand`. A `uri` that is left out means the first workspace folder. */
export const ServerCommand = {
  /** `[uri, range?, functionName?]`, answered with a `RunOutcome` when the run ends. */
  findGaps: 'ts-oracle.findGaps',
  /** `[uri?, revision?]`, for the workspace folder that holds the URI. Answered like `findGaps`. */
  findGapsSince: 'ts-oracle.findGapsSince',
  /** This and the next four take `[uri, mutantIds]`, as a gap's lens and code actions give them. */
  showGap: 'ts-oracle.showGap',
  showDiff: 'ts-oracle.showDiff',
  openOwner: 'ts-oracle.openOwner',
  /** Answered with a `RunOutcome`. */
  judgeAgain: 'ts-oracle.judgeAgain',
  /** Answered with the prompt. */
  copyPrompt: 'ts-oracle.copyPrompt',
  /** `[uri, mutantIds?]`, answered with a `CloseOutcome`. Without ids, it takes all gaps of the file. */
  closeGap: 'ts-oracle.closeGap',
  /** `[uri, mutantIds, reason?]`, answered with an `AcceptOutcome`. Without a reason, the user is offered a few. */
  acceptGap: 'ts-oracle.acceptGap',
  /** `[uri?]`, for the workspace folder that holds it. Answered with a `Review` or a `Failure`. */
  review: 'ts-oracle.review',
  /** This and the next take `[uri, id]`, and are answered with the `QueueEntry` as it has ended, or a `Failure`. */
  approve: 'ts-oracle.approve',
  reject: 'ts-oracle.reject',
  /** `[uri, query]`, for the workspace folder that holds the URI. Answered with the envelope, or a `Failure`. */
  answer: 'ts-oracle.answer',
  stop: 'ts-oracle.stop',
  /** `[uri?]`, for the workspace folder that holds the URI. Answered with a `CheckOutcome`. */
  checkChangesIn: 'ts-oracle.checkChangesIn',
} as const;

/** By the time the server answers with a failure, it has shown it to the user. */
export type Failure =
  { status: 'refused'; cause: string; fix: string } | { status: 'crashed'; cause: string; log?: string };

/** What the server adds to `window/showMessage` about a test that fails. */
export interface FailingTest {
  uri: string;
  range?: Range;
  /** More than the message says. */
  details?: string;
}

export type RunOutcome = { status: 'done' | 'stopped'; gaps: number; summary: string } | Failure;

export type AcceptOutcome = { status: 'accepted'; gaps: number } | { status: 'stopped' } | Failure;

export interface ProposedFile {
  uri: string;
  /** Root-relative, for display. */
  name: string;
  /** Absent for a new file. */
  before?: string;
  after: string;
}

/** `open` has a line for each gap that stays open. */
export type CloseOutcome =
  | { status: 'done'; summary: string; caution: string; open: string[]; files: ProposedFile[] }
  | { status: 'stopped' }
  | Failure;

/** `findings` counts those that block. */
export type CheckOutcome =
  | { status: 'clean' | 'findings' | 'incomplete'; findings: number; summary: string }
  | { status: 'stopped' }
  | Failure;

interface TestLink {
  name: string;
  /** Root-relative, for display. */
  file: string;
  uri: string;
  range: Range;
}

export type GapKind = 'survivor' | 'unreached' | 'weak-kill' | 'unapplied';

export interface MutantDetails {
  id: string;
  label: string;
  /** Where the mutant is in the judged text. */
  range: Range;
  /** The judged text with the mutant in it. */
  mutated: string;
}

export interface GapDetails {
  kind: GapKind;
  /** The gap's class and its change. */
  title: string;
  step: string;
  /** The text that was judged, whatever the file holds by now. */
  source: string;
  /** All that have this cause. */
  mutants: MutantDetails[];
  /** The tests that ran the mutant. */
  tests: TestLink[];
  actions: Command[];
}

export interface GapList {
  files: { uri: string; gaps: number }[];
  /** What the runs could not judge. Without it, a short list would read as a verdict on all the code. */
  unknown?: string;
  /** Counts the minor and the accepted gaps, which are not listed. */
  foldedAway?: string;
}

export interface ListedGap {
  /** The id of the gap's first mutant. */
  id: string;
  kind: GapKind;
  class: string;
  label: string;
  step: string;
  directive: string;
  range: Range;
  /** Why the gap may be out of date. */
  stale?: string;
  /** The reason is that its verdict is not final yet. */
  isProvisional?: boolean;
}

export interface FunctionWithGaps {
  /** Empty for the code outside all functions. */
  name: string;
  gaps: ListedGap[];
}

export type LiveState = 'off' | 'watching' | 'judging' | 'failing';

export interface LiveStatus {
  /** The workspace folder. */
  uri: string;
  state: LiveState;
  /** Why live runs fail. */
  detail?: string;
}

export interface VisibleDocument {
  uri: string;
  ranges: Range[];
}

export interface HealthUpdate {
  /** The workspace folder. */
  uri: string;
  review?: Review;
  failure?: Failure;
}

/** The `source` of every diagnostic. The compiler's have a number as their `code`, and the rest a name. */
export const DIAGNOSTIC_SOURCE = 'ts-oracle';

export type CompilerStatus =
  | {
      status: 'ready';
      version: string;
      /** Absent when no config applies. `name` is root-relative. */
      config?: { uri: string; name: string; includesFile: boolean; isBroken: boolean };
    }
  /** The document's first check has begun, and may have to load a whole project. */
  | { status: 'loading' }
  | { status: 'off' }
  | Failure;

export interface CompilerUpdate {
  /** The document. */
  uri: string;
  compiler: CompilerStatus;
}
