import path from 'node:path';
import { Mutex } from 'async-mutex';
import { CONFIG_FILE, loadConfig, type AcceptedGap } from '../../config';
import { MISSING_STAMP, stampOf, statOf } from '../../files';
import {
  Acceptances,
  ChangeFinder,
  changesSince,
  gapsToAccept,
  isWrittenAlready,
  mergeResults,
  openReportFolder,
  recordAccepted,
  REPORT_FILES,
  reportPaths,
  resultSetsOf,
  resultsIn,
  type GapResults,
  type GapRun,
  type JudgedText,
  type ReportPaths,
  type ResultsUpdate,
  type StoredResult,
} from '../../gaps';
import { groupBy } from '../../group-by';
import { unlessRefused } from '../../refusal';
import { whileLocked } from '../../storage';
import { WorkerThread } from '../threads/worker-thread';
import type { Layouts } from './layouts';
import { placeVerdicts } from './place';

export interface StoreOptions {
  /** A real path. */
  root: string;
  /** The folder of the reports, instead of `.ts-oracle/gaps`. */
  out?: string;
  layouts: Pick<Layouts, 'ofText' | 'ofJudged'>;
  /** The reports are read and written on a thread, as the LSP thread must not wait on them. */
  usesThread?: boolean;
  /** The folder of the page's scripts, if they are not beside this bundle. */
  assets?: string;
  onChange?: () => void;
}

/**
 * The gap results of one root. Each change is copied to disk under a lock, after taking in what another process has
 * written there. So a results.json that we did not write already includes ours, and can replace them.
 */
export class ResultStore {
  readonly paths: ReportPaths;
  results?: GapResults;
  private byFile = new Map<string, StoredResult[]>();
  /** Of the results.json that was last read or written. Undefined before the first look. */
  private stamp?: string;
  /** Of the config whose accepted gaps the results show. */
  private configStamp?: string;
  private readonly turns = new Mutex();
  private readonly thread?: WorkerThread<typeof REPORT_FILES>;

  constructor(private readonly options: StoreOptions) {
    this.paths = reportPaths(options.root, options.out);
    if (options.usesThread)
      this.thread = new WorkerThread({
        name: 'The report writer',
        script: 'report-worker.js',
        idleMs: 60_000,
        resourceLimits: {},
      });
  }

  get isDamaged(): boolean {
    return !this.results && this.stamp !== MISSING_STAMP;
  }

  get files(): string[] {
    return [...this.byFile.keys()];
  }

  /** The latest first. There are several where the functions of the file were judged in different texts. */
  resultsOf(file: string): StoredResult[] {
    return this.byFile.get(file) ?? [];
  }

  /** Takes in what another process has written. */
  refresh(): Promise<void> {
    return this.turns.runExclusive(() => this.loadIfChanged());
  }

  /** Merges a run into the results, and resolves when the reports are written. */
  save(update: ResultsUpdate): Promise<Pick<GapRun, 'reports' | 'since'>> {
    const { paths } = this;
    return this.whileWriting(async () => {
      if (this.stamp === undefined && (await isWrittenAlready(paths, update.fresh))) {
        this.set(update.fresh, this.stampNow());
        return { reports: paths, since: { closed: [], added: [], uncompared: 0 } };
      }
      await this.loadIfChanged();
      const [before, changes] = [this.results, new ChangeFinder(this.options.root)];
      const results = await this.withAccepted(await mergeResults(before, update, changes));
      this.set(results, this.stamp);
      await this.writeReports(changes, results);
      this.stamp = this.stampNow();
      return { reports: paths, since: before && changesSince(before, update) };
    });
  }

  /** Lists the gaps of these mutants in the config, and resolves when the reports show that. */
  accept(
    ids: readonly string[],
    reason: string,
    running: readonly JudgedText[] = [],
  ): Promise<AcceptedGap[]> {
    const { root } = this.options;
    return this.whileWriting(async () => {
      await this.loadIfChanged();
      const gaps = gapsToAccept([...running, ...[...this.byFile.values()].flat()], ids);
      const entries = await recordAccepted(root, gaps, reason);
      await this.loadIfChanged();
      await this.writeReports(new ChangeFinder(root), this.results);
      this.stamp = this.stampNow();
      return entries;
    });
  }

  /** Brings the summary and the page up to date with the edits since the last run. */
  renderAgain(): Promise<void> {
    return this.whileWriting(async () => {
      await this.loadIfChanged();
      await this.writeReports(new ChangeFinder(this.options.root));
    });
  }

  /** All verdicts at their places in the saved files, with the stale ones marked. */
  async placed(changes: ChangeFinder): Promise<GapResults | undefined> {
    const { results, byFile } = this;
    const files: GapResults['files'] = {};
    for (const [file, stored] of byFile) {
      const text = await changes.textOf(file);
      const placed = await placeVerdicts(stored, text ?? '', changes, this.options.layouts);
      if (stored[0] && (text !== undefined || placed.mutants.length > 0))
        files[file] = { ...stored[0], ...placed };
    }
    return results && { ...results, files, earlier: undefined };
  }

  /** Waits, so that the thread does not end in the middle of a read or a write. */
  close(): Promise<void> {
    return this.turns.runExclusive(() => this.thread?.release());
  }

  private async writeReports(changes: ChangeFinder, results?: GapResults): Promise<void> {
    const shown = await this.placed(changes);
    if (!shown) return;
    const reports = {
      root: this.options.root,
      assets: this.options.assets,
      paths: this.paths,
      shown,
      results,
    };
    await (this.thread?.call('writeReports', reports) ?? REPORT_FILES.writeReports(reports));
  }

  private whileWriting<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.turns.runExclusive(async () => {
      await openReportFolder(this.options.root, this.options.out);
      return whileLocked(this.paths.results, work);
    });
  }

  private async loadIfChanged(): Promise<void> {
    const [stamp, configStamp] = [this.stampNow(), this.stampNow(path.join(this.options.root, CONFIG_FILE))];
    if (stamp === this.stamp && configStamp === this.configStamp) return;
    const load = (): Promise<GapResults | undefined> =>
      this.thread?.call('loadResults', this.paths) ?? REPORT_FILES.loadResults(this.paths);
    const results = stamp === this.stamp ? this.results : stamp === MISSING_STAMP ? undefined : await load();
    this.configStamp = configStamp;
    this.set(results && (await this.withAccepted(results)), stamp);
  }

  /** While the config is not valid, the same gaps stay accepted. */
  private async withAccepted(results: GapResults): Promise<GapResults> {
    const config = await unlessRefused(loadConfig(this.options.root));
    return config ? new Acceptances(config.gaps.accepted).applyToAll(results) : results;
  }

  private set(results: GapResults | undefined, stamp: string | undefined): void {
    this.results = results;
    this.stamp = stamp;
    const byFile = groupBy(resultSetsOf(results).flatMap(resultsIn), ({ file }) => [file]);
    this.byFile = new Map([...byFile].toSorted(([a], [b]) => (a < b ? -1 : 1)));
    this.options.onChange?.();
  }

  private stampNow(file = this.paths.results): string {
    return stampOf(file, statOf(file));
  }
}
