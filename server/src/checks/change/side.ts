import type { Snapshot } from '../../git';
import { comparePositions } from '../../text';
import type { Tokens } from '../duplicates/tokens';
import type { FactStore, LoadOptions } from '../fact-store';
import type { FileDetails, FileOutline, FileSummary } from '../file/analysis';
import { UNPARSED } from '../graph/manifests';
import { ModuleGraph } from '../graph/module-graph';
import { languageOf } from '../languages';
import type { Language, Resolver } from '../languages/language';
import type { CodeLocation } from '../model';

export interface SideOptions extends LoadOptions {
  store: FactStore;
  /** Files in any other language are not opened. */
  languages: readonly Language[];
  isExcluded: (file: string) => boolean;
}

/** One side of a change, before or after: a snapshot with the outlines of its files, and their import graph. */
export class Side {
  readonly graph: ModuleGraph;
  /** Of the files that have been parsed. */
  readonly summaries = new Map<string, FileSummary>();

  /** `changed` files are parsed at once. Outlines are taken from `like`, a side with mostly the same files, where they can be. */
  static async open(
    snapshot: Snapshot,
    options: SideOptions,
    changed?: ReadonlySet<string>,
    like?: Side,
  ): Promise<Side> {
    const { store, languages, isExcluded } = options;
    const [outlines, others] = [new Map<string, FileOutline>(), new Array<string>()];
    for (const [file, { id, kind }] of snapshot.files) {
      const shared = like?.snapshot.files.get(file)?.id === id ? like.outlines.get(file) : undefined;
      if (shared && !kind) outlines.set(file, shared);
      else if (languages.some((language) => language.owns(file)) && !isExcluded(file)) others.push(file);
    }
    const read = (files: string[]): ReturnType<FactStore['loadManifests']> =>
      store.loadManifests(snapshot, files);
    const unparsed = new Set<string>();
    const resolverFor = async (language: Language): Promise<[Language, Resolver]> => {
      const manifests = await read([...snapshot.files.keys()].filter((file) => language.isManifest(file)));
      for (const [file, manifest] of manifests)
        if (manifest === UNPARSED && !language.isLeftOut?.(file)) unparsed.add(file);
      return [language, await language.openResolver(snapshot.files, manifests, read)];
    };
    const [loaded, resolvers] = await Promise.all([
      store.load('outline', snapshot, others, options, changed),
      Promise.all(languages.map(resolverFor)),
    ]);
    for (const [file, outline] of loaded) outlines.set(file, outline);
    return new Side(snapshot, outlines, unparsed, new Map(resolvers), options);
  }

  private constructor(
    readonly snapshot: Snapshot,
    /** One for each file that the rules read. */
    readonly outlines: ReadonlyMap<string, FileOutline>,
    readonly unparsedManifests: ReadonlySet<string>,
    resolvers: ReadonlyMap<Language, Resolver>,
    private readonly options: SideOptions,
  ) {
    this.graph = new ModuleGraph(outlines, this.summaries, resolvers);
  }

  /** Afterwards, `summaries` and `graph.module` know these files. */
  async parse(files: Iterable<string>): Promise<void> {
    const asked = [...new Set(files)].filter((file) => this.outlines.has(file));
    for (let wanted = asked; wanted.length > 0;) {
      const unknown = wanted.filter((file) => !this.summaries.has(file));
      for (const [file, summary] of await this.options.store.load(
        'summary',
        this.snapshot,
        unknown,
        this.options,
      ))
        this.summaries.set(file, summary);
      const consulted = new Set(asked.flatMap((file) => this.graph.consultedFor(file)));
      wanted = [...consulted].filter((file) => this.outlines.has(file) && !this.summaries.has(file));
    }
  }

  details(files: Iterable<string>): Promise<Map<string, FileDetails>> {
    return this.options.store.load('details', this.snapshot, this.codeAmong(files), this.options);
  }

  tokens(files: Iterable<string>): Promise<Map<string, Tokens>> {
    return this.options.store.load('tokens', this.snapshot, this.codeAmong(files), this.options);
  }

  /** The file must be parsed. */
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
    return [...new Set(files)].filter((file) => languageOf(file) && this.snapshot.files.has(file));
  }
}
