// The data that passes between a runner's main process and the probe in a browser's page.
import type { FileRun, Recording, TestJob } from '../core/protocol';

/** The global of the top page that holds a `PageSlot`. */
export const PAGE_SLOT = '__tsOraclePage';

/** The frame in which the tests run takes the job, and leaves a function that gives the result. Both are JSON. */
export interface PageSlot {
  job?: string;
  finish?: () => string;
}

export interface PageJob extends Omit<TestJob, 'footprint' | 'journal'> {
  /** The servers besides its own that the page may send to, as `host:port`. Absent if it may send to any. */
  addresses?: string[];
  /** Texts that differ from machine to machine. */
  volatile: string[];
  /** The test files that are run as one, as the runner names them and as paths. */
  members: [name: string, file: string][];
}

/** A place in it has a URL for its file, and is in the code as the browser got it. */
export interface PageRun extends Pick<
  FileRun,
  'testsRun' | 'executed' | 'loopMayBeFinite' | 'nondeterminism' | 'trace' | 'searched'
> {
  failures: NonNullable<FileRun['failures']>;
  recording?: Omit<Recording, 'loaded' | 'readFromDisk' | 'written'>;
  /** The root-relative files whose instrumented text has run. */
  evaluated: string[];
  /** The URLs that the page was stopped from sending to. */
  refused: string[];
  readsDate: boolean;
}
