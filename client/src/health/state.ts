import type { WorkspaceFolder } from 'vscode';
import type { QueueEntry, Review } from '../../../shared/health';
import type { Failure } from '../../../shared/protocol';

/** What the page and the status bar show of one workspace folder. */
export interface FolderHealth {
  folder: WorkspaceFolder;
  review?: Review;
  /** Set if a later review than `review` failed. */
  failure?: Failure;
  isReviewing: boolean;
  /** The ids of the actions whose decision has not been answered yet. */
  deciding: Set<string>;
}

export function runsTests(kind: QueueEntry['kind'] | undefined): boolean {
  return kind === 'run-gaps' || kind === 'rerun-baseline';
}

export function describeFailure(failure: Failure): string {
  return failure.status === 'refused'
    ? `${failure.cause} ${failure.fix}`
    : `Internal error: ${failure.cause}`;
}
