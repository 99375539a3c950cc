import { posix } from 'node:path';
import { isCodeFile, isDeclarationFile } from '../../../files';
import type { Snapshot } from '../../../git';
import { getOrAdd } from '../../../get-or-add';
import type { StoredImport } from '../../file/analysis';
import type { ImportKind } from '../../file/imports';
import { joinPath, type Manifests } from '../../graph/manifests';
import type { Resolver, Summaries } from '../language';
import { Packages, targetsIn, type LocalPackage } from './packages';
import { Tsconfigs, type ImportOptions } from './tsconfigs';

const ENDINGS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.cts', '.mjs', '.cjs', '.d.ts', '.vue'];

/** What a written extension may stand for. Code that runs comes before a declaration of it. */
const MEANINGS: Record<string, string[]> = {
  '.js': ['.ts', '.tsx', '.js', '.jsx', '.d.ts'],
  '.jsx': ['.tsx', '.jsx'],
  '.mjs': ['.mts', '.mjs', '.d.mts'],
  '.cjs': ['.cts', '.cjs', '.d.cts'],
};

/** Where built files go when no config says so, with a folder for each format. */
const USUAL_OUTPUT = /^(?:dist|build|lib|out)(?:\/(?:esm?|cjs|mjs|types))?\//;

interface Importer {
  file: string;
  options: ImportOptions;
  /** Undefined for an installed package or a missing file. */
  resolve: (specifier: string) => string | undefined;
}

/** An import that does not resolve is not reported as missing: it may be an asset, or a bundler's alias. */
export class ScriptResolver implements Resolver {
  private readonly packages: Packages;
  private readonly tsconfigs: Tsconfigs;
  /** Results by config, folder and bare specifier. Aliases use the folder `''`, as they do not depend on it. */
  private readonly known = new Map<ImportOptions, Map<string, Map<string, string | null>>>();
  private latest?: Importer;

  constructor(
    private readonly files: Snapshot['files'],
    manifests: Manifests,
  ) {
    this.packages = new Packages(manifests);
    this.tsconfigs = new Tsconfigs(manifests, this.packages);
  }

  targetsOf(importer: string, specifier: string): string[] {
    const target = this.from(importer).resolve(specifier);
    return target === undefined ? [] : [target];
  }

  kindOf(importer: string, one: StoredImport, summaries: Summaries): ImportKind {
    if (isDeclarationFile(importer)) return 'type';
    if (one.kind !== 'erasable') return one.kind;
    const offersClass = (file: string): boolean =>
      summaries.get(file)?.classes?.some((name) => one.inMetadata?.includes(name)) ?? false;
    const isKept =
      this.from(importer).options.keepsImports ||
      this.describedBy(importer, one, summaries).some(offersClass);
    return isKept ? 'eager' : 'type';
  }

  consults(importer: string, summaries: Summaries): string[] {
    return (
      summaries.get(importer)?.imports.flatMap((one) => this.describedBy(importer, one, summaries)) ?? []
    );
  }

  settingsOf(importer: string): boolean[] {
    const { keepsImports, emitsMetadata } = this.from(importer).options;
    return [keepsImports, emitsMetadata];
  }

  /** Where the classes may be that decorator metadata names: the import's target, and all that it only passes on. */
  private describedBy(
    importer: string,
    { specifier, inMetadata }: StoredImport,
    summaries: Summaries,
  ): string[] {
    if (!inMetadata || !this.from(importer).options.emitsMetadata) return [];
    const reached = new Set(this.targetsOf(importer, specifier));
    for (const file of reached) {
      const { onlyReExports, imports = [] } = summaries.get(file) ?? {};
      for (const one of onlyReExports ? imports : [])
        for (const target of this.targetsOf(file, one.specifier)) reached.add(target);
    }
    return [...reached];
  }

  private from(importer: string): Importer {
    if (this.latest?.file !== importer) this.latest = this.importerAt(importer);
    return this.latest;
  }

  private importerAt(importer: string): Importer {
    const [options, folder] = [this.tsconfigs.optionsFor(importer), posix.dirname(importer)];
    const known = getOrAdd(this.known, options, () => new Map());
    const recall = (scope: string, specifier: string, find: () => string | undefined): string | undefined => {
      const inScope = getOrAdd(known, scope, () => new Map());
      return getOrAdd(inScope, specifier, () => find() ?? null) ?? undefined;
    };
    const resolve = (specifier: string): string | undefined =>
      /^\.\.?(?:\/|$)/.test(specifier)
        ? this.byPath(specifier, folder, options)
        : (recall('', specifier, () => this.byAlias(specifier, options)) ??
          recall(folder, specifier, () => this.byManifest(specifier, folder, options)));
    return { file: importer, options, resolve };
  }

  private byPath(specifier: string, folder: string, { rootDirs }: ImportOptions): string | undefined {
    if (/(?:^|\/)\.{0,2}$/.test(specifier)) return this.inFolder(posix.join(folder, specifier, '.'));
    const place = posix.normalize(`${folder}/${specifier}`);
    return this.at(place) ?? firstFound(otherRoots(place, rootDirs), (other) => this.at(other));
  }

  private byAlias(specifier: string, { baseUrl, paths }: ImportOptions): string | undefined {
    const based = baseUrl === undefined ? [] : [posix.join(baseUrl, specifier)];
    return firstFound([...aliasesOf(specifier, paths), ...based], (place) => this.at(place));
  }

  private byManifest(specifier: string, folder: string, options: ImportOptions): string | undefined {
    // SvelteKit declares this alias in a config that it generates, and that git does not have.
    if (/^\$lib(?:\/|$)/.test(specifier))
      return this.at(posix.join(this.packages.around(folder)?.folder ?? '.', 'src', specifier.slice(1)));
    if (!specifier.startsWith('#')) return this.byName(specifier, folder, options);
    const own = this.packages.around(folder);
    return firstFound(own ? targetsIn(own, specifier, options.conditions) : [], (target) =>
      own && target.startsWith('.') ? this.inPackage(own, target) : this.byName(target, folder, options),
    );
  }

  private byName(specifier: string, folder: string, { conditions }: ImportOptions): string | undefined {
    const { named, subpath = '.' } = this.packages.named(specifier, folder) ?? {};
    return (
      named && firstFound(targetsIn(named, subpath, conditions), (target) => this.inPackage(named, target))
    );
  }

  /** A package's entry points are mostly built files, which git does not have, so their sources are used instead. */
  private inPackage({ folder }: LocalPackage, target: string): string | undefined {
    const built = joinPath(folder, target);
    const stem = built.replace(/(?:\.d)?\.[cm]?[jt]s$/, '');
    const configured = this.tsconfigs.optionsIn(folder).flatMap(({ outDir, rootDir }) => {
      const sources = rootDir === undefined ? [posix.join(folder, 'src'), folder] : [rootDir];
      return outDir && stem.startsWith(`${outDir}/`)
        ? sources.map((one) => posix.join(one, stem.slice(outDir.length)))
        : [];
    });
    const usual = posix.join(folder, 'src', posix.relative(folder, stem).replace(USUAL_OUTPUT, ''));
    return firstFound([...configured, built, usual], (place) => this.at(place));
  }

  private at(place: string): string | undefined {
    return this.asFile(place) ?? this.inFolder(place);
  }

  private asFile(place: string): string | undefined {
    const extension = posix.extname(place);
    const meanings = MEANINGS[extension];
    if (!meanings && this.files.has(place) && isCodeFile(place)) return place;
    return (
      (meanings && this.withEnding(place.slice(0, -extension.length), meanings)) ?? this.withEnding(place)
    );
  }

  private withEnding(stem: string, endings = ENDINGS): string | undefined {
    const ending = endings.find((one) => this.files.has(stem + one));
    return ending && stem + ending;
  }

  private inFolder(folder: string): string | undefined {
    const around = this.files.has(posix.join(folder, 'package.json'))
      ? this.packages.around(folder)
      : undefined;
    const main = around?.manifest.main;
    const entry = typeof main === 'string' ? this.asFile(joinPath(folder, main)) : undefined;
    return entry ?? this.withEnding(posix.join(folder, 'index'));
  }
}

/** As in the compiler, an exact pattern wins, and else the one with the longest text before its star. */
function aliasesOf(specifier: string, paths: ImportOptions['paths']): string[] {
  const [best] = paths
    .flatMap(([pattern, targets]) => {
      const [prefix = '', suffix] = pattern.split('*');
      if (suffix === undefined) return pattern === specifier ? { rank: Infinity, targets } : [];
      const rest = specifier.slice(prefix.length);
      if (!specifier.startsWith(prefix) || !rest.endsWith(suffix)) return [];
      const starred = rest.slice(0, rest.length - suffix.length);
      return {
        rank: prefix.length,
        targets: targets.map((target) => posix.normalize(target.replace('*', () => starred))),
      };
    })
    .toSorted((a, b) => b.rank - a.rank);
  return best?.targets ?? [];
}

function otherRoots(place: string, rootDirs: string[]): string[] {
  const own = rootDirs.find((root) => place.startsWith(`${root}/`));
  return own === undefined ? [] : rootDirs.map((root) => posix.join(root, place.slice(own.length)));
}

function firstFound(
  candidates: string[],
  find: (candidate: string) => string | undefined,
): string | undefined {
  for (const candidate of candidates) {
    const found = find(candidate);
    if (found !== undefined) return found;
  }
  return undefined;
}
