import { isDeclarationFile } from '../../files';
import { groupBy } from '../../group-by';
import type { Range } from '../../text';
import type { FileSummary } from '../file/analyse';
import type { ImportKind } from '../file/imports';
import { getOrAdd } from '../../get-or-add';
import type { Resolver } from './resolver';

interface ModuleImport {
  specifier: string;
  range: Range;
  /** Absent for an installed package, and for what does not resolve. */
  target?: string;
  kind: Exclude<ImportKind, 'erasable'>;
  names: string[];
}

export interface Module {
  path: string;
  imports: ModuleImport[];
  onlyReExports: boolean;
  /** Why it could not be read. Its imports are then guessed, or unknown. */
  problem?: string;
}

/** A `ModuleGraph` as plain data, by path. */
export type ImportGraph = Map<string, Module & { importers: string[] }>;

/** The import graph of one snapshot. A module's imports are resolved on first use. */
export class ModuleGraph {
  private readonly modules = new Map<string, Module>();
  private importers?: Map<string, string[]>;

  constructor(
    private readonly summaries: ReadonlyMap<string, FileSummary>,
    private readonly resolver: Resolver,
  ) {}

  get paths(): string[] {
    return [...this.summaries.keys()];
  }

  /** An excluded or missing module has no imports. */
  module(path: string): Module {
    return getOrAdd(this.modules, path, () => this.resolve(path));
  }

  private resolve(path: string): Module {
    const summary = this.summaries.get(path);
    const { options, resolve } = this.resolver.from(path);
    const isDeclaration = isDeclarationFile(path);
    const imports = (summary?.imports ?? []).map(
      ([specifier, written, line, column, names = [], inMetadata = []]): ModuleImport => {
        const target = resolve(specifier);
        const isKept =
          options.keepsImports ||
          (options.emitsMetadata && inMetadata.some((name) => this.offersClass(target, name)));
        const kind = written === 'erasable' ? (isKept ? 'eager' : 'type') : written;
        const range = { start: { line, column }, end: { line, column: column + specifier.length + 2 } };
        return { specifier, range, target, kind: isDeclaration ? 'type' : kind, names };
      },
    );
    return { path, imports, onlyReExports: summary?.onlyReExports ?? false, problem: summary?.problem };
  }

  /** Whether a module declares a class of this name, or only passes on the exports of one that does. */
  private offersClass(module: string | undefined, name: string): boolean {
    const reached = new Set([module]);
    for (const path of reached) {
      const { classes, onlyReExports, imports = [] } = this.summaries.get(path ?? '') ?? {};
      if (classes?.includes(name)) return true;
      if (path !== undefined && onlyReExports)
        for (const [specifier] of imports) reached.add(this.resolver.from(path).resolve(specifier));
    }
    return false;
  }

  /** The project modules that `path` imports. With `eager`, only those that load with it. */
  dependenciesOf(path: string, only?: 'eager'): string[] {
    const targets = new Set<string>();
    for (const { target, kind } of this.module(path).imports)
      if (target !== undefined && target !== path && (!only || kind === only)) targets.add(target);
    return [...targets];
  }

  importersOf(path: string): string[] {
    this.importers ??= groupBy(this.paths.toSorted(), (importer) => this.dependenciesOf(importer));
    return this.importers.get(path) ?? [];
  }
}
