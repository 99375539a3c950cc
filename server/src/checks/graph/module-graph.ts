import { getOrAdd } from '../../get-or-add';
import { groupBy } from '../../group-by';
import type { Range } from '../../text';
import type { FileOutline, StoredImport } from '../file/analysis';
import type { ImportKind } from '../file/imports';
import { languageOf } from '../languages';
import type { BuildChoice, Language, Resolver, Summaries } from '../languages/language';
import { FILE_START } from '../model';

interface ModuleImport {
  specifier: string;
  range: Range;
  /** Absent for an installed package, and for what does not resolve. An import of several files is listed for each. */
  target?: string;
  kind: ImportKind;
  names: string[];
  /** Which builds have it. Empty for all. */
  condition: string;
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

/**
 * The import graph of one snapshot. A module's imports are resolved on first use. The outlines say who imports whom;
 * how and where is known only of the files that are parsed.
 */
export class ModuleGraph {
  private readonly modules = new Map<string, Module>();
  private importers?: Map<string, string[]>;
  private units?: Map<string, string[]>;

  constructor(
    private readonly outlines: ReadonlyMap<string, FileOutline>,
    private readonly summaries: Summaries,
    private readonly resolvers: ReadonlyMap<Language | undefined, Resolver>,
  ) {}

  get paths(): string[] {
    return [...this.outlines.keys()];
  }

  /** It must be parsed. An excluded or missing module has no imports. */
  module(path: string): Module {
    return getOrAdd(this.modules, path, () => this.resolve(path));
  }

  /** As they are written, or implied by a manifest. It must be parsed. */
  importsOf(path: string): StoredImport[] {
    const implied = this.resolverOf(path)?.impliedBy?.(path) ?? [];
    return [
      ...(this.summaries.get(path)?.imports ?? []),
      ...implied.map((specifier) => ({ specifier, kind: 'eager', range: FILE_START }) as const),
    ];
  }

  /** See `Resolver`. */
  targetsOf(path: string, specifier: string): readonly string[] | undefined {
    return this.resolverOf(path)?.targetsOf(path, specifier);
  }

  /** The project files that `path` imports, in any way. */
  dependenciesOf(path: string): string[] {
    const resolver = this.resolverOf(path);
    const targets = new Set<string>();
    for (const specifier of this.specifiersOf(path))
      for (const target of resolver?.targetsOf(path, specifier) ?? [])
        if (target !== path) targets.add(target);
    return [...targets];
  }

  importersOf(path: string): string[] {
    this.importers ??= groupBy(this.paths.toSorted(), (importer) => this.dependenciesOf(importer));
    return this.importers.get(path) ?? [];
  }

  /** Differs between two graphs wherever the same text of `path` would import something else, or in another way. */
  resolutionOf(path: string): string {
    const resolver = this.resolverOf(path);
    const targets = this.specifiersOf(path).map((specifier) => resolver?.targetsOf(path, specifier));
    return JSON.stringify([targets, resolver?.settingsOf?.(path), this.unitOf(path)]);
  }

  /** What takes part in a cycle: in most languages the file itself. */
  unitOf(path: string): string {
    return this.resolverOf(path)?.unitOf?.(path) ?? path;
  }

  /** See `Resolver`. Most languages have one build. */
  buildChoicesOf(path: string): readonly BuildChoice[] {
    return this.resolverOf(path)?.buildChoices ?? [];
  }

  /** Whether its language groups files, as into packages that a manifest names. */
  hasUnits(path: string): boolean {
    return this.resolverOf(path)?.unitOf !== undefined;
  }

  filesIn(unit: string): string[] {
    if (this.outlines.has(unit) && !this.hasUnits(unit)) return [unit];
    this.units ??= groupBy(this.paths.toSorted(), (path) => (this.hasUnits(path) ? [this.unitOf(path)] : []));
    return this.units.get(unit) ?? [];
  }

  /** The other files that must be parsed before `module` can say how `path` imports. */
  consultedFor(path: string): string[] {
    return this.resolverOf(path)?.consults?.(path, this.summaries) ?? [];
  }

  private resolverOf(path: string): Resolver | undefined {
    return this.resolvers.get(languageOf(path));
  }

  private specifiersOf(path: string): string[] {
    const written = this.outlines.get(path)?.specifiers;
    return written ? [...written, ...(this.resolverOf(path)?.impliedBy?.(path) ?? [])] : [];
  }

  private resolve(path: string): Module {
    const [summary, resolver] = [this.summaries.get(path), this.resolverOf(path)];
    if (!this.outlines.has(path) || !resolver) return { path, imports: [], onlyReExports: false };
    if (!summary) throw new Error(`${path} has not been parsed.`);
    const imports = this.importsOf(path).flatMap((one): ModuleImport | ModuleImport[] => {
      const { specifier, range, names = [] } = one;
      const kind = resolver.kindOf?.(path, one, this.summaries) ?? one.kind;
      const condition = resolver.conditionOf?.(path, one) ?? one.condition ?? '';
      const own = { specifier, range, names, kind, condition };
      const targets = resolver.targetsOf(path, specifier) ?? [];
      return targets.length === 0 ? own : targets.map((target) => ({ ...own, target }));
    });
    return { path, imports, onlyReExports: summary.onlyReExports ?? false, problem: summary.problem };
  }
}
