import { unwatchFile, watchFile } from 'node:fs';
import path from 'node:path';
import { Mutex } from 'async-mutex';
import {
  inputChecker,
  isGap,
  loadResults,
  ownersOf,
  reportPaths,
  tally,
  type FoldedGap,
  type GapEvent,
  type GapRequest,
  type GapRun,
} from '../../gaps';
import { Lines, readTextIfPresent } from '../../text';
import {
  editSince,
  functionsOf,
  gapsOf,
  moveMutants,
  placeUnowned,
  type FunctionStatus,
  type PlacedGap,
  type PlacedPart,
  type Staleness,
  type UnownedFunction,
} from './gap-view';
import { Layouts } from './layouts';
import { ResultStore, type Basis } from './result-store';
import type { SyntaxThread } from '../threads/syntax-thread';

const RESULTS_POLL_MS = 1000;

export interface ResultsListener {
  /** Without a file, the results of any may have changed. */
  onResultsChanged(file?: string): void;
  /** The user is waiting for this. */
  onGapClosed(file: string): void;
  onError(error: unknown): void;
}

/** A gap at its place in the text that was judged. */
export interface JudgedGap {
  source: string;
  gap: FoldedGap;
  owners: string[];
}

/** The gap results of an open workspace: held in memory, and placed in the text as it changes. */
export class LiveResults {
  private readonly store = new ResultStore();
  private readonly layouts: Layouts;
  private readonly requests = new Set<GapRequest>();
  private readonly loading = new Mutex();
  private leftOut: string[] = [];
  private changedInput: ReturnType<typeof inputChecker>;
  private changedInputs = new WeakMap<Basis, Promise<string | undefined>>();

  constructor(
    private readonly root: string,
    syntax: SyntaxThread,
    private readonly listener: ResultsListener,
  ) {
    this.layouts = new Layouts(syntax);
    this.changedInput = inputChecker(root);
    // Polling also sees a file whose folder does not exist yet, and needs no help from the editor.
    watchFile(reportPaths(root).results, { interval: RESULTS_POLL_MS, persistent: false }, this.reload);
    this.reload();
  }

  async filesWithResults(): Promise<string[]> {
    await this.loading.waitForUnlock();
    return this.store.files;
  }

  async hasResults(file: string): Promise<boolean> {
    await this.loading.waitForUnlock();
    return this.store.partsOf(file).length > 0;
  }

  async functionsIn(file: string, text: string): Promise<FunctionStatus[]> {
    await this.loading.waitForUnlock();
    const parts = await this.place(file, text);
    const layout = await this.layouts.ofText(file, text, this.store.partsOf(file)[0]?.basis);
    const targets = [...this.requests].flatMap((request) => request.targets);
    const requested = targets.flatMap((target) => (target.path === file && target.symbol) || []);
    return functionsOf(parts, layout, text, new Set(requested));
  }

  async gapsIn(file: string, text: string): Promise<PlacedGap[]> {
    await this.loading.waitForUnlock();
    // Spares a file with nothing to show the check of its inputs.
    const hasGaps = this.store.partsOf(file).some((part) => [...part.mutants.values()].some(isGap));
    return hasGaps ? gapsOf(await this.place(file, text), text) : [];
  }

  /** None in code whose results are stale: the edit may have been the declaration. */
  async unownedIn(file: string, text: string): Promise<UnownedFunction[]> {
    await this.loading.waitForUnlock();
    const symbols: string[] = [];
    for (const { symbol, basis } of this.store.unownedParts(file))
      if (!(await this.staleInput(file, basis))) symbols.push(symbol);
    if (symbols.length === 0) return [];
    const layout = await this.layouts.ofText(file, text, this.store.partsOf(file)[0]?.basis);
    return placeUnowned(file, symbols, layout, text);
  }

  /** As they were judged, whatever the files hold by now. */
  async gapsByFile(): Promise<[file: string, gaps: FoldedGap[]][]> {
    await this.loading.waitForUnlock();
    return this.store.files
      .map((file): [string, FoldedGap[]] => [file, this.store.gapsOf(file).map(({ gap }) => gap)])
      .filter(([, gaps]) => gaps.length > 0);
  }

  /** The files with `Pending` mutants, and those that a run left out. */
  async unknownByFile(): Promise<{ file: string; pending: number; isLeftOut: boolean }[]> {
    await this.loading.waitForUnlock();
    return [...new Set([...this.store.files, ...this.leftOut])].flatMap((file) => {
      const { pending } = tally(this.store.partsOf(file).flatMap(({ mutants }) => [...mutants.values()]));
      const isLeftOut = this.leftOut.includes(file);
      return pending > 0 || isLeftOut ? { file, pending, isLeftOut } : [];
    });
  }

  /** The gaps that hold the given mutants. */
  judgedGaps(file: string, ids: readonly string[]): JudgedGap[] {
    const gaps = this.store.gapsOf(file);
    const named = ids.flatMap(
      (id) => gaps.find(({ gap }) => gap.mutants.some((other) => other.id === id)) ?? [],
    );
    return Array.from(new Set(named), ({ gap, part: { basis, mutants } }) => ({
      source: basis.source,
      gap,
      owners: ownersOf(basis.results?.ownerships ?? [], [...mutants.values()]),
    }));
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

  /** Takes in the verdicts of a run as they come, and then its reports. */
  async record(
    start: (onEvent: (event: GapEvent) => void) => Promise<GapRun>,
    isLive: boolean,
  ): Promise<GapRun> {
    try {
      const run = await start((event) => {
        const closes = event.kind === 'verdict' && this.store.isClosedBy(event.mutant);
        const file = this.store.record(event, isLive);
        if (file !== undefined) this.listener[closes ? 'onGapClosed' : 'onResultsChanged'](file);
      });
      if (run.reports) await this.load(run);
      return run;
    } finally {
      this.store.endRun();
      if (isLive) this.listener.onResultsChanged();
    }
  }

  /** Verdicts may have gone stale, or be true again. */
  noteDiskChange(): void {
    this.changedInput = inputChecker(this.root);
    this.changedInputs = new WeakMap();
    if (this.store.files.length > 0) this.listener.onResultsChanged();
  }

  noteClosed(file: string): void {
    this.layouts.forget(file);
  }

  close(): void {
    unwatchFile(reportPaths(this.root).results, this.reload);
  }

  private readonly reload = (): void => {
    this.load().catch((error: unknown) => this.listener.onError(error));
  };

  /** Our own run's verdicts are kept even if their file was saved meanwhile: they show as stale. */
  private load(ownRun?: GapRun): Promise<void> {
    return this.loading.runExclusive(async () => {
      const saved = await loadResults(this.root);
      // New results may be true for a disk that is newer than the last look at it.
      this.changedInput = inputChecker(this.root);
      if (!saved) this.store.clear();
      this.leftOut = (saved?.leftOut ?? []).map(({ file }) => file);
      const exists = new Set(saved?.sourceFiles);
      for (const file of this.store.files)
        if (!exists.has(file) && !saved?.files[file]) this.store.forget(file);
      if (ownRun) for (const file of Object.keys(ownRun.results.files)) this.store.add(file, ownRun.results);
      for (const [file, { source }] of Object.entries(saved?.files ?? {})) {
        const matches = source === ((await readTextIfPresent(path.join(this.root, file))) ?? '');
        if (saved && matches) this.store.add(file, saved);
      }
      this.listener.onResultsChanged();
    });
  }

  private async place(file: string, text: string): Promise<PlacedPart[]> {
    const lines = new Lines(text);
    const parts = this.store.partsOf(file).map(async (part): Promise<PlacedPart> => {
      const { symbol, basis, waiting } = part;
      const input = await this.staleInput(file, basis);
      if (basis.source === text)
        return { symbol, waiting, mutants: [...part.mutants.values()], stale: input };

      const now = await this.layouts.ofText(file, text, basis);
      const edit = editSince(await this.layouts.ofBasis(file, basis), now, symbol);
      return { symbol, waiting, mutants: moveMutants(part, now, text, lines), stale: edit ?? input };
    });
    return Promise.all(parts);
  }

  private async staleInput(file: string, basis: Basis): Promise<Staleness | undefined> {
    if (!basis.results) return undefined;
    const check = this.changedInputs.get(basis) ?? this.changedInput(basis.results, file);
    this.changedInputs.set(basis, check);
    const changed = await check;
    return changed === undefined ? undefined : { kind: 'input', file: changed };
  }
}
