import { existsSync } from 'node:fs';
import path from 'node:path';
import { CONFIG_FILE, type Config } from '../config';
import { isOutside } from '../files';
import {
  captureView,
  copySnapshot,
  readTexts,
  Snapshots,
  withEdits,
  type Captured,
  type Edits,
  type Snapshot,
  type CheckView,
} from '../git';
import { Refusal, unlessRefused } from '../refusal';
import { openStateFolder, STATE_FOLDER } from '../storage';
import { readTextIfPresent } from '../text';
import { getOrAdd } from '../get-or-add';
import { cellsOf, type Cells } from './cells';
import { changesBetween } from './change/change';
import { Side, type SideOptions } from './change/side';
import { overlaysFor } from './change/type-requests';
import { runCheck, type CheckSteps, type ResultExtras } from './check';
import { configTextIn, parseCheckConfig } from './config';
import { FactStore } from './fact-store';
import { metricsOf } from './file/functions';
import type { FileViolations } from './file/violations';
import type { ImportGraph } from './graph/module-graph';
import { isCheckedFile, LANGUAGES } from './languages';
import type { Census, FileMetrics, Settings } from './model';
import type { NativeServices } from './native/ask-native';
import type { RunProgram } from './native/native-checker';
import { parseText, type ReadOptions } from './reading';
import { settingsOf, textRules, type Workflow } from './settings';

export interface CheckRequest extends ResultExtras {
  view: CheckView;
  workflow?: Workflow;
  /** Root-relative files and folders to report on. The whole project is still read. */
  paths?: string[];
  /** By default a path that does not exist is refused, as a check of it would always pass. */
  pathsMayBeGone?: boolean;
  /** Whether to ask the project's compiler too, which runs its code. By default, the config decides. */
  types?: boolean;
  /** Whether to ask the other languages' own checkers too, which runs the project's code. */
  native?: boolean;
  /** List inherited findings too. */
  all?: boolean;
  /** Overrides the cells in the config. */
  cells?: Cells;
  /** One text to check, even if git ignores its file. `repository` is the nested repository that holds it, if any. */
  subject?: { file: string; text: string; repository?: string };
  /** A compiler's answers about a commit are reused while this stays the same. */
  typesStamp?: string;
  /** Write to the cache only in a project that has a state folder already. */
  createsNoStateFolder?: boolean;
  /** Write nothing, not even to the cache. */
  readOnly?: boolean;
}

interface CheckServices extends Omit<ReadOptions, 'rules'> {
  run?: RunProgram;
}

/** Runs the checks of one root. It caches what it reads, so a second check pays only for what changed. */
export class Checker {
  private readonly store: FactStore;
  /** Used for `given` snapshots, whose results must not depend on the cache on disk. */
  private readonly memory: FactStore;
  private readonly snapshots = new Map<string, Snapshots>();
  private typed = { stamp: '', commits: new Map<string | undefined, Map<string, FileViolations>>() };
  private config?: { text: string; parsed: Config };

  /** `root` is a real path. */
  constructor(
    private readonly root: string,
    version: string,
    private readonly services: CheckServices = { checkpoint: () => undefined, helpers: [] },
  ) {
    this.store = new FactStore(root, version);
    this.memory = new FactStore(undefined, version);
  }

  async *check(request: CheckRequest): CheckSteps {
    const { view, workflow, subject, all = false } = request;
    const snapshots = this.snapshotsIn(subject?.repository);
    const captured = await captureView(
      snapshots,
      view,
      async (commit) => (await this.configIn(commit)).workflows?.ci?.base,
    );
    const isSaved = !subject || view.kind !== 'worktree';
    const last = isSaved
      ? captured.after
      : withEdits(captured.after, new Map([[subject.file, subject.text]]));
    const isOnDisk =
      view.kind === 'worktree' || (view.kind === 'hypothetical' && !view.edits.has(CONFIG_FILE));
    const config = await this.configIn(last, isOnDisk);
    const settings = settingsOf(config, workflow);
    const cells = request.cells ?? this.cellsIn(config, last, view);
    const scope = { settings, cells, listsInherited: all, isWanted: this.wanted(request, captured) };
    const options = this.sideOptions(settings, last, view, subject?.file);
    const changes = await changesBetween(captured.befores, last, scope, options);
    const hasTypes = view.kind !== 'given' && (request.types ?? settings.types);
    const seconds = config.types?.timeoutSeconds;
    try {
      return yield* runCheck(changes, {
        ...request,
        typesOf: subject ? 'subject' : hasTypes ? 'all' : 'none',
        timeoutMs: seconds && seconds * 1000,
        disk: () => snapshots.worktree(),
        typedIn: this.typedFor(request, settings),
        native: this.nativeFor(request, snapshots, last),
      });
    } finally {
      await options.store.save(last.files.size, this.mayWrite(request));
    }
  }

  /** The import graph of a commit, or by default of the worktree. */
  async graph(revision?: string): Promise<ImportGraph> {
    const { graph } = await this.sideAt(revision, true);
    return new Map(
      graph.paths.map((file) => [file, { ...graph.module(file), importers: graph.importersOf(file) }]),
    );
  }

  /** The number of importers and the ignore comments of each file in the worktree. */
  async census(readOnly: boolean): Promise<Census> {
    const { graph, summaries } = await this.sideAt(undefined, !readOnly);
    return graph.paths.map((file) => ({
      path: file,
      importers: graph.importersOf(file).length,
      ignores: summaries.get(file)?.ignores ?? [],
    }));
  }

  /** By path. A file that is not there, or does not parse, is left out. */
  async metrics(files: readonly string[], revision?: string): Promise<Map<string, FileMetrics>> {
    const metrics = new Map<string, FileMetrics>();
    for (const [file, text] of await readTexts(
      await this.snapshotAt(revision),
      files.filter(isCheckedFile),
    )) {
      const parsed = await parseText(file, text);
      if (!('code' in parsed) || (parsed.summary.problem !== undefined && !parsed.summary.isPartlyRead))
        continue;
      metrics.set(file, { lines: parsed.code.lines.count, functions: metricsOf(parsed.code) });
    }
    return metrics;
  }

  async overlaysOf(revision: string): Promise<Edits> {
    return overlaysFor(await this.snapshotAt(revision), await this.snapshotAt());
  }

  snapshotAt(revision?: string): Promise<Snapshot> {
    return revision === undefined ? this.snapshotsIn().worktree() : this.snapshotsIn().commit(revision);
  }

  private async sideAt(revision: string | undefined, mayWrite: boolean): Promise<Side> {
    const snapshot = await this.snapshotAt(revision);
    const settings = settingsOf(await this.configIn(snapshot, revision === undefined));
    const side = await Side.open(
      snapshot,
      this.sideOptions(settings, snapshot),
      new Set(snapshot.files.keys()),
    );
    await side.parse(side.graph.paths);
    await this.store.save(snapshot.files.size, mayWrite);
    return side;
  }

  private mayWrite({ readOnly, createsNoStateFolder }: CheckRequest): boolean {
    return !readOnly && (!createsNoStateFolder || existsSync(path.join(this.root, STATE_FOLDER)));
  }

  private nativeFor(request: CheckRequest, snapshots: Snapshots, last: Snapshot): NativeServices | undefined {
    const [{ root }, { run }, { kind }] = [this, this.services, request.view];
    if (!request.native || !run || kind === 'given') return undefined;
    return {
      root,
      run,
      copy: (snapshot, folder) =>
        copySnapshot(snapshots, snapshot, folder, kind === 'staged' && snapshot === last),
      openCache: async () =>
        this.mayWrite(request) ? unlessRefused(openStateFolder(root, 'cache/native')) : undefined,
    };
  }

  private snapshotsIn(repository = this.root): Snapshots {
    return getOrAdd(this.snapshots, repository, () => new Snapshots(this.root, repository));
  }

  /** A config that git ignores, or that is a link, is in no snapshot, so for the worktree it is read from disk. */
  private async configIn(snapshot: Snapshot, isWorktree = false): Promise<Partial<Config>> {
    const held = await configTextIn(snapshot);
    const text =
      held ?? (isWorktree ? await readTextIfPresent(path.join(this.root, CONFIG_FILE)) : undefined);
    if (text === undefined) return {};
    if (this.config?.text !== text) this.config = { text, parsed: parseCheckConfig(text) };
    return this.config.parsed;
  }

  private sideOptions(settings: Settings, after: Snapshot, view?: CheckView, subject?: string): SideOptions {
    const edits =
      view?.kind === 'worktree' ? view.unsaved : view?.kind === 'hypothetical' ? view.edits : undefined;
    const ids = [...(edits?.keys() ?? []), subject ?? ''].map((file) => after.files.get(file)?.id ?? '');
    return {
      store: view?.kind === 'given' ? this.memory : this.store,
      isExcluded: settings.isExcluded,
      rules: textRules(settings, { needsTypes: false }),
      unsavedIds: new Set(ids),
      languages: LANGUAGES,
      helpers: this.services.helpers,
      checkpoint: this.services.checkpoint,
    };
  }

  /** A missing cells folder is refused, as every import would pass. */
  private cellsIn(
    { types: { cellsDir, seam } = {} }: Partial<Config>,
    { files }: Snapshot,
    view: CheckView,
  ): Cells | undefined {
    if (cellsDir === undefined) return undefined;
    const cells = cellsOf(this.root, cellsDir, seam);
    const isOnDisk = view.kind !== 'given' && existsSync(path.join(this.root, cells.folder));
    if (isOnDisk || [...files.keys()].some(within([cells.folder]))) return cells;
    throw new Refusal(
      `The folder of cells, "${cellsDir}", is not in ${this.root}.`,
      `Create it, or correct types.cellsDir in ${CONFIG_FILE}.`,
    );
  }

  private wanted(
    { paths, pathsMayBeGone, subject }: CheckRequest,
    { befores, after }: Captured,
  ): (file: string) => boolean {
    if (subject) return (file) => file === subject.file;
    if (!paths) return () => true;
    if (pathsMayBeGone) return within(paths);
    const isKnown = (given: string): boolean =>
      [after, ...befores].some(({ files }) => [...files.keys()].some(within([given])));
    const unknown = paths.find(
      (given) => isOutside(given) || !(existsSync(path.join(this.root, given)) || isKnown(given)),
    );
    if (unknown === undefined) return within(paths);
    throw new Refusal(
      `There is no file or folder ${unknown} in ${this.root}.`,
      'Correct the path, or give none.',
    );
  }

  private typedFor(
    { typesStamp }: CheckRequest,
    { rules }: Settings,
  ): (commit?: string) => Map<string, FileViolations> {
    const stamp = JSON.stringify([typesStamp, ...rules.keys()]);
    const isUsable = this.typed.stamp === stamp && this.typed.commits.size <= 4;
    const typed = isUsable && typesStamp !== undefined ? this.typed : { stamp, commits: new Map() };
    if (typesStamp !== undefined) this.typed = typed;
    return (commit) => getOrAdd(typed.commits, commit, () => new Map());
  }
}

function within(paths: readonly string[]): (file: string) => boolean {
  const named = new Set(paths);
  return (file) =>
    named.has(file) ||
    paths.some((folder) => folder === '' || folder === '.' || file.startsWith(`${folder}/`));
}
