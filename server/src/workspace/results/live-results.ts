import { unwatchFile, watchFile } from 'node:fs';
import type { AcceptedGap } from '../../config';
import {
  ChangeFinder,
  foldGaps,
  isGap,
  ownersOf,
  unownedFunctions,
  type FoldedGap,
  type GapEvent,
  type GapRequest,
  type JudgedMutant,
  type JudgedText,
} from '../../gaps';
import { placeUnowned, statusOfFunctions, type FunctionStatus, type UnownedFunction } from './functions';
import type { Layouts } from './layouts';
import { placeVerdicts, type FileVerdicts } from './place';
import type { ResultStore } from './result-store';
import { RunningFile } from './running';

const RESULTS_POLL_MS = 1000;

export interface ResultsListener {
  /** Without a file, the results of any may have changed. */
  onResultsChanged(file?: string): void;
  onGapClosed(file: string): void;
  onError(error: unknown): void;
}

/** A gap at its place in the text that was judged. */
export interface JudgedGap {
  source: string;
  gap: FoldedGap;
  owners: string[];
}

/** The store's results as the editor shows them: in unsaved text, and with the verdicts of the current run on top. */
export class LiveResults {
  private readonly running = new Map<string, RunningFile>();
  private readonly requests = new Set<GapRequest>();
  private readonly loaded: Promise<void>;
  private changes: ChangeFinder;

  constructor(
    private readonly root: string,
    private readonly store: ResultStore,
    private readonly layouts: Layouts,
    private readonly listener: ResultsListener,
  ) {
    this.changes = new ChangeFinder(root);
    // Polling also sees a file whose folder does not exist yet, and needs no help from the editor.
    watchFile(store.paths.results, { interval: RESULTS_POLL_MS, persistent: false }, this.onPoll);
    this.loaded = this.refresh();
  }

  async filesWithResults(): Promise<string[]> {
    await this.loaded;
    return [...new Set([...this.store.files, ...this.running.keys()])];
  }

  async hasResults(file: string): Promise<boolean> {
    await this.loaded;
    return this.verdictsOn(file).some(({ mutants }) => mutants.length > 0);
  }

  /** The verdicts at their places in `text`, or else in the saved file. Empty if no mutant is a gap, accepted or pending. */
  async findingsIn(file: string, text?: string): Promise<JudgedText> {
    await this.loaded;
    // Spares a file with nothing to show the check of its inputs.
    const isShown = (mutant: JudgedMutant): boolean =>
      isGap(mutant) || mutant.status === 'Pending' || mutant.accepted !== undefined;
    if (!this.verdictsOn(file).some(({ mutants }) => mutants.some(isShown)))
      return { source: '', mutants: [] };
    return this.place(file, text ?? (await this.changes.textOf(file)) ?? '');
  }

  async gapsIn(file: string, text?: string): Promise<FoldedGap[]> {
    return foldGaps(await this.findingsIn(file, text));
  }

  async functionsIn(file: string, text: string): Promise<FunctionStatus[]> {
    await this.loaded;
    const targets = [...this.requests].flatMap((request) => request.targets);
    const requested = new Set(targets.flatMap((target) => (target.path === file && target.symbol) || []));
    const running = this.running.get(file);
    const verdicts = this.verdictsOn(file);
    const judged = new Set(verdicts.flatMap(({ mutants }) => mutants.map(({ symbol }) => symbol)));
    const [placed, layout] = await Promise.all([
      this.place(file, text),
      this.layouts.ofText(file, text, verdicts[0]?.source),
    ]);
    return statusOfFunctions(placed, layout, {
      judged,
      requested,
      running: running?.isShown ? running.symbols : new Set(),
    });
  }

  /** Leaves out the results whose inputs have changed, as that change may have added the owner. */
  async unownedIn(file: string, text: string): Promise<UnownedFunction[]> {
    await this.loaded;
    const { ownerships = [] } = this.store.results ?? {};
    const stored = this.store.resultsOf(file);
    const symbols: string[] = [];
    for (const result of stored) {
      const unowned = unownedFunctions({ files: { [file]: result }, ownerships }).map(({ symbol }) => symbol);
      if (unowned.length > 0 && !(await this.changes.changedInput(result))) symbols.push(...unowned);
    }
    if (symbols.length === 0) return [];
    return placeUnowned(file, symbols, await this.layouts.ofText(file, text, stored[0]?.source), text);
  }

  /** The gaps that hold the given mutants, in that order. */
  judgedGaps(file: string, ids: readonly string[]): JudgedGap[] {
    const { ownerships = [] } = this.store.results ?? {};
    const gaps = this.verdictsOn(file).flatMap((result) => foldGaps(result).map((gap) => ({ gap, result })));
    const named = ids.flatMap(
      (id) => gaps.find(({ gap }) => gap.mutants.some((other) => other.id === id)) ?? [],
    );
    return Array.from(new Set(named), ({ gap, result: { source, mutants } }) => {
      const ofFunction = mutants.filter(({ symbol }) => symbol === gap.mutants[0].symbol);
      return { source, gap, owners: ownersOf(ownerships, ofFunction) };
    });
  }

  /** The functions that a request names show as starting, until `run` has ended. */
  async whileRequested<Result>(request: GapRequest, run: () => Promise<Result>): Promise<Result> {
    this.requests.add(request);
    for (const { path: file, symbol } of request.targets) if (symbol) this.listener.onResultsChanged(file);
    try {
      return await run();
    } finally {
      this.requests.delete(request);
      this.listener.onResultsChanged();
    }
  }

  /** Nobody asked for a live run, so a file shows one only from its first verdict. */
  noteRunEvent(event: GapEvent, isLive: boolean): void {
    if (event.kind === 'planned') {
      this.running.set(event.file, new RunningFile(event, this.store.resultsOf(event.file), !isLive));
      if (!isLive) this.listener.onResultsChanged(event.file);
    } else if (event.kind === 'provisional') {
      this.running.get(event.mutant.file)?.record({ ...event.mutant, stale: { kind: 'provisional' } });
      this.listener.onResultsChanged(event.mutant.file);
    } else if (event.kind === 'verdict') {
      const closesGap = this.running.get(event.mutant.file)?.record(event.mutant);
      this.listener[closesGap ? 'onGapClosed' : 'onResultsChanged'](event.mutant.file);
    }
  }

  /** A gap of the current run is shown as accepted when that run ends. */
  accept(file: string, ids: readonly string[], reason: string): Promise<AcceptedGap[]> {
    const running = this.running.get(file);
    return this.store.accept(ids, reason, running?.isShown ? [running] : []);
  }

  noteRunEnd(): void {
    this.running.clear();
    this.listener.onResultsChanged();
  }

  /** A file or the store has changed, so the two must be compared again. */
  noteChange(): void {
    this.changes = new ChangeFinder(this.root);
    this.listener.onResultsChanged();
  }

  close(): void {
    unwatchFile(this.store.paths.results, this.onPoll);
  }

  private readonly onPoll = (): void => void this.refresh();

  refresh(): Promise<void> {
    return this.store.refresh().catch((error: unknown) => this.listener.onError(error));
  }

  private place(file: string, text: string): Promise<JudgedText> {
    return placeVerdicts(this.verdictsOn(file), text, this.changes, this.layouts);
  }

  private verdictsOn(file: string): FileVerdicts[] {
    const [running, stored] = [this.running.get(file), this.store.resultsOf(file)];
    return running?.isShown ? running.withRestOf(stored) : stored;
  }
}
