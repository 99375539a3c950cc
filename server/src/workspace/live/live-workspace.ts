import path from 'node:path';
import { CONFIG_FILE } from '../../config';
import type { GapEvent, GapRequest, GapRun, TestCase } from '../../gaps';
import { readTextIfPresent, type Range } from '../../text';
import { GapRuns, type LiveListener } from './gap-runs';
import { watchHead } from './head-watch';
import { AutoReview } from '../health/auto-review';
import { LiveResults, type ResultsListener } from '../results/live-results';
import { Workspace, type RunObserver } from '../workspace';

export interface WorkspaceListener extends LiveListener, ResultsListener {
  /** After a commit or a switch of branch, findings must be compared with the new `HEAD`. */
  onHeadMoved(): void;
  /** Undefined while automatic reviews are switched off. It reports its own failures. */
  reviewAgain(): Promise<void> | undefined;
}

/** A workspace that stays open: its results, runs and reviews follow what changes. */
export class LiveWorkspace extends Workspace {
  readonly results: LiveResults;
  readonly runs: GapRuns;
  readonly autoReview = new AutoReview(this.root, () => this.listener.reviewAgain());
  private readonly ending = new AbortController();
  readonly closing = this.ending.signal;
  private readonly stopWatchingHead = watchHead(this.types.root, () => {
    this.autoReview.noteChange();
    this.listener.onHeadMoved();
  });

  constructor(
    root: string,
    private readonly listener: WorkspaceListener,
  ) {
    super(root, { usesThread: true, onChange: () => this.results.noteChange() });
    this.results = new LiveResults(root, this.store, this.layouts, listener);
    this.runs = new GapRuns(root, (...run) => this.runAndRecord(...run), this.closing, listener);
    this.autoReview.noteChange();
  }

  /** Waits for earlier runs. Resolves with undefined if it was stopped before its turn. */
  queueRun(request: GapRequest, observer: RunObserver): Promise<GapRun | undefined> {
    return this.results.whileRequested(request, () => this.runs.ask(request, observer));
  }

  /** Where each of the tests is written, if its title can be found in its file. */
  async placeTests(tests: readonly TestCase[]): Promise<Map<TestCase, Range | undefined>> {
    const places = new Map<TestCase, Range | undefined>();
    for (const file of new Set(tests.map((test) => test.file))) {
      const inFile = tests.filter((test) => test.file === file);
      const text = (await readTextIfPresent(path.join(this.root, file))) ?? '';
      const titles = inFile.map((test) => test.titles);
      const ranges = await this.syntax.call('placeTests', { file, text, titles });
      inFile.forEach((test, index) => places.set(test, ranges[index]));
    }
    return places;
  }

  /** Something below the root has changed on disk. */
  noteDiskChange(file: string): void {
    this.runs.noteChange(file);
    if (this.store.results) this.results.noteChange();
    // It may accept other gaps now.
    if (file === CONFIG_FILE) void this.results.refresh();
  }

  /** Stops every run, and resolves when their processes are gone. */
  async close(): Promise<void> {
    this.results.close();
    this.stopWatchingHead();
    this.ending.abort();
    this.autoReview.close();
    await this.runs.close();
    await this.store.close();
    this.dispose();
  }

  private runAndRecord(request: GapRequest, observer: RunObserver, isLive: boolean): Promise<GapRun> {
    const onEvent = (event: GapEvent): void => {
      this.results.noteRunEvent(event, isLive);
      observer.onEvent(event);
    };
    return this.findGaps(request, { ...observer, onEvent }).finally(() => {
      this.results.noteRunEnd();
      this.autoReview.noteChange();
    });
  }
}
