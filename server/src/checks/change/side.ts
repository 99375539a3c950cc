import { isCodeFile } from '../../files';
import type { Snapshot } from '../../git';
import { comparePositions } from '../../text';
import type { Tokens } from '../duplicates/tokens';
import type { LoadOptions, FactStore } from '../fact-store';
import type { FileDetails, FileSummary } from '../file/analyse';
import { readManifests } from '../graph/manifests';
import { ModuleGraph } from '../graph/module-graph';
import { Resolver } from '../graph/resolver';
import type { CodeLocation } from '../model';

export interface SideOptions extends LoadOptions {
  store: FactStore;
  isExcluded: (file: string) => boolean;
}

/** One side of a change, before or after: a snapshot with its file summaries and import graph. */
export class Side {
  readonly graph: ModuleGraph;

  /** Summaries are taken from `like`, a side with mostly the same files, where they can be. */
  static async open(snapshot: Snapshot, options: SideOptions, like?: Side): Promise<Side> {
    const { store, isExcluded } = options;
    const [summaries, others] = [new Map<string, FileSummary>(), new Array<string>()];
    for (const [file, { id }] of snapshot.files) {
      const shared = like?.snapshot.files.get(file)?.id === id ? like.summaries.get(file) : undefined;
      if (shared) summaries.set(file, shared);
      else if (isCodeFile(file) && !isExcluded(file)) others.push(file);
    }
    const [loaded, manifests] = await Promise.all([
      store.load('summary', snapshot, others, options),
      readManifests(snapshot, store),
    ]);
    for (const [file, summary] of loaded) summaries.set(file, summary);
    return new Side(snapshot, summaries, new Resolver(snapshot.files, manifests), options);
  }

  private constructor(
    readonly snapshot: Snapshot,
    /** One for each code file that is not excluded. */
    readonly summaries: ReadonlyMap<string, FileSummary>,
    resolver: Resolver,
    private readonly options: SideOptions,
  ) {
    this.graph = new ModuleGraph(summaries, resolver);
  }

  details(files: Iterable<string>): Promise<Map<string, FileDetails>> {
    return this.options.store.load('details', this.snapshot, this.codeAmong(files), this.options);
  }

  tokens(files: Iterable<string>): Promise<Map<string, Tokens>> {
    return this.options.store.load('tokens', this.snapshot, this.codeAmong(files), this.options);
  }

  isIgnored(rule: string, { path, range: { start } }: CodeLocation): boolean {
    const { ignores = [] } = this.summaries.get(path) ?? {};
    return ignores.some(
      ({ names, range }) =>
        names.includes(rule) &&
        comparePositions(range.start, start) <= 0 &&
        comparePositions(start, range.end) < 0,
    );
  }

  private codeAmong(files: Iterable<string>): string[] {
    return [...new Set(files)].filter((file) => isCodeFile(file) && this.snapshot.files.has(file));
  }
}
