// Tells from imports alone which test files cannot reach a source file. Paths are absolute.
import { isCodeFile } from '../../files';
import { getOrAdd } from '../../get-or-add';
import { groupBy } from '../../group-by';
import type { Tree } from '../cache/tree';
import type { ImportResolver } from '../runners/runner';
import { ModuleReader, stemOf, type Module } from './module-reader';
import { mayReachAnything, type Trait } from './scan';

export class ImportGraph {
  private readonly importers: Map<string, string[]>;
  private readonly withTrait = new Map<Trait, Set<string>>();

  private constructor(
    private readonly modules: Map<string, Module>,
    private readonly setUp: string[],
  ) {
    this.importers = groupBy(modules.keys(), (file) => modules.get(file)?.imports ?? []);
  }

  /** Follows the imports of these test files. Only a file that has changed since the last call is read again. */
  static async of(tree: Tree, resolver: ImportResolver, tests: string[]): Promise<ImportGraph> {
    const reader = new ModuleReader(tree, resolver);
    const setUp = [...resolver.loadedWithTests, ...reader.mocksOfPackages];
    const modules = new Map<string, Module>();
    for (let files = [...new Set([...setUp, ...tests])]; files.length > 0;) {
      const read = await reader.read(files);
      for (const [file, module] of read) modules.set(file, module);
      files = [...new Set([...read.values()].flatMap(({ imports }) => imports))].filter(
        (file) => !modules.has(file),
      );
    }
    return new ImportGraph(modules, setUp);
  }

  get files(): string[] {
    return [...this.modules.keys()];
  }

  /** Returns a function that tells whether some test files, run as one, may load or read any of the sources. */
  reaching(sources: string[]): (tests: string[]) => boolean {
    // `a.js` may be built from `a.ts`.
    const stems = new Set(sources.map(stemOf));
    const reaching = this.withImporters(this.files.filter((file) => stems.has(stemOf(file))));
    return (tests) => this.isUnbounded(tests) || [...this.setUp, ...tests].some((file) => reaching.has(file));
  }

  importersOf(file: string): string[] {
    return this.importers.get(file) ?? [];
  }

  /** Whether the graph has foreseen all code that these tests were seen to load. */
  explains(tests: string[], loaded: string[]): boolean {
    const reached = new Set([...this.setUp, ...tests]);
    for (const file of reached) for (const next of this.modules.get(file)?.imports ?? []) reached.add(next);
    return this.isUnbounded(tests) || loaded.every((file) => reached.has(file) || !isCodeFile(file));
  }

  private isUnbounded(tests: string[]): boolean {
    return mayReachAnything((trait) => {
      const having = getOrAdd(this.withTrait, trait, () =>
        this.withImporters(this.files.filter((file) => this.modules.get(file)?.traits.includes(trait))),
      );
      return [...this.setUp, ...tests].some((file) => having.has(file));
    });
  }

  private withImporters(files: string[]): Set<string> {
    const found = new Set(files);
    for (const file of found) for (const importer of this.importersOf(file)) found.add(importer);
    return found;
  }
}
