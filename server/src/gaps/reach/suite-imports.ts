import { groupBy } from '../../group-by';
import { pathsOf, type FileBaseline } from '../baseline/baseline';
import type { Tree } from '../cache/tree';
import type { ImportResolver, TestFile } from '../runners/runner';
import { isInPackage } from '../probe/node/inputs/input-names';
import { ImportGraph } from './import-graph';

/** The import graphs of some test files: one for each config that they run with. */
export class SuiteImports {
  private constructor(private readonly graphs: Map<ImportResolver | undefined, ImportGraph>) {}

  static async of(tree: Tree, units: TestFile[]): Promise<SuiteImports> {
    const graphs = new Map<ImportResolver | undefined, ImportGraph>();
    for (const [resolver, own] of groupBy(units, ({ imports }) => (imports ? [imports] : [])))
      graphs.set(resolver, await ImportGraph.of(tree, resolver, own.flatMap(pathsOf)));
    return new SuiteImports(graphs);
  }

  /** The project's files that were read. */
  get files(): string[] {
    return [...new Set([...this.graphs.values()].flatMap(({ files }) => files))].filter(
      (file) => !isInPackage(file),
    );
  }

  /** A test file whose imports cannot be followed may reach anything. */
  reaching(sources: string[]): (unit: TestFile) => boolean {
    const tests = new Map(
      Array.from(this.graphs, ([resolver, graph]) => [resolver, graph.reaching(sources)]),
    );
    return (unit) => tests.get(unit.imports)?.(pathsOf(unit)) ?? true;
  }

  importsDirectly(unit: TestFile, source: string): boolean {
    return this.graphs.get(unit.imports)?.importersOf(source).includes(unit.path) ?? false;
  }

  /** False if the tests loaded code that no import names, as when a compiler plugin adds imports. */
  explains({ file, recordings }: FileBaseline, isByRunner: (file: string) => boolean): boolean {
    const loaded = recordings[0]?.loaded.filter((other) => !isByRunner(other)) ?? [];
    return this.graphs.get(file.imports)?.explains(pathsOf(file), loaded) ?? true;
  }
}
