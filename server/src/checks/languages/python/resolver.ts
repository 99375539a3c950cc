import { posix } from 'node:path';
import { getOrAdd } from '../../../get-or-add';
import type { Snapshot } from '../../../git';
import type { StoredImport } from '../../file/analysis';
import type { ImportKind } from '../../file/imports';
import { foldersFrom, joinPath, type Json, type Manifests } from '../../graph/manifests';
import type { Resolver } from '../language';
import { dependenciesIn, packageFoldersIn } from './manifest';
import { byPlatform } from './platforms';
import { STANDARD_LIBRARY } from './standard-library';

/** In the order in which Python prefers them. A stub or a source may stand for a module that is built. */
const ENDINGS = ['/__init__.py', '.py', '/__init__.pyi', '.pyi', '.pyx', '.py.in', '.c', '.cpp'];

const TESTS = /(?:^|\/)(?:tests?|testing|examples?)(?:\/|$)/;

export class PythonResolver implements Resolver {
  readonly buildChoices = [byPlatform];
  /** Each folder with Python somewhere below it. */
  private readonly folders = new Set<string>();
  /** For the root, and each folder with a manifest: where its packages are. */
  private readonly projects = new Map<string, string[]>([['.', ['.', 'src']]]);
  /** The packages of others that the manifests list. */
  private readonly dependencies: Set<string>;
  private readonly roots = new Map<string, string[]>();
  private readonly known = new Map<string, Map<string, string[] | null>>();

  constructor(
    private readonly files: Snapshot['files'],
    manifests: Manifests,
  ) {
    for (const file of files.keys()) {
      if (!/\.pyi?$/.test(file)) continue;
      const folder = posix.dirname(file);
      if (!this.folders.has(folder)) for (const above of foldersFrom(folder)) this.folders.add(above);
      if (posix.basename(file) === 'setup.py' && !this.isPackage(folder)) this.addProject(folder, {});
    }
    for (const [file, manifest] of manifests)
      if (!file.endsWith('.txt')) this.addProject(posix.dirname(file), manifest);
    this.dependencies = dependenciesIn(manifests);
  }

  targetsOf(importer: string, specifier: string): string[] | undefined {
    const folder = posix.dirname(importer);
    const inFolder = getOrAdd(this.known, folder, () => new Map());
    return getOrAdd(inFolder, specifier, () => this.resolve(folder, specifier) ?? null) ?? undefined;
  }

  kindOf(importer: string, { kind, specifier }: StoredImport): ImportKind {
    if (importer.endsWith('.pyi')) return 'type';
    // `import shop` takes nothing from a package that is still loading.
    const whole = specifier.includes(':') ? undefined : this.targetsOf(importer, specifier)?.at(-1);
    const isAround =
      whole?.endsWith('/__init__.py') && importer.startsWith(whole.slice(0, -'__init__.py'.length));
    return isAround && kind === 'eager' ? 'lazy' : kind;
  }

  private addProject(folder: string, manifest: Json): void {
    const own = ['.', 'src', ...packageFoldersIn(manifest)].map((one) => joinPath(folder, one));
    this.projects.set(folder, [...new Set([...(this.projects.get(folder) ?? []), ...own])]);
  }

  private resolve(folder: string, specifier: string): string[] | undefined {
    const [, dots = '', dotted = '', name] = /^(\.*)([^:]*)(?::(.*))?$/.exec(specifier) ?? [];
    const parts = dotted === '' ? [] : dotted.split('.');
    if (dots !== '')
      return this.walk(folder, posix.join(folder, '../'.repeat(dots.length - 1), '.'), parts, name);
    const [top = ''] = parts;
    if (STANDARD_LIBRARY.has(top)) return [];
    const [roots, declared] = [this.rootsFor(folder), [...this.projects.values()].flat()];
    const isInstalled = this.dependencies.has(top.toLowerCase());
    const holders = [
      ...roots.filter((one) => this.moduleAt(posix.join(one, top))),
      // Another project can be installed, but its loose scripts cannot.
      ...declared.filter((one) => this.isPackage(posix.join(one, top))),
    ].filter((one) => !isInstalled || (declared.includes(one) && !TESTS.test(one)));
    // Tests and examples often have the name of the package that they use, which may be installed.
    const root = holders.find((one) => !TESTS.test(one));
    if (root !== undefined) return this.walk(folder, root, parts, name);
    // A namespace package can have parts anywhere, installed ones too.
    const portions = roots.filter(
      (one) => this.folders.has(posix.join(one, top)) && !this.isPackage(posix.join(one, top)),
    );
    const found = [...holders, ...portions].map((one) => this.walk(folder, one, parts, name));
    return found.find((files) => files?.length) ?? [];
  }

  /** Importing a module runs the packages above it too, but those around the importer are already running. */
  private walk(importing: string, from: string, parts: string[], name?: string): string[] | undefined {
    const passed: string[] = [];
    let place = from;
    for (const part of parts) {
      const file = place === from ? undefined : this.moduleAt(place);
      // A module can give itself submodules as it runs.
      if (file && !this.folders.has(place)) return [...passed, file];
      if (file && !`${importing}/`.startsWith(`${place}/`)) passed.push(file);
      place = posix.join(place, part);
    }
    const own = this.moduleAt(parts.length === 0 ? posix.join(place, '__init__') : place);
    const inner = name === undefined ? undefined : this.moduleAt(posix.join(place, name));
    if (inner)
      return [
        ...passed,
        ...(own && !`${importing}/`.startsWith(`${place}/`) && place !== '.' ? [own] : []),
        inner,
      ];
    if (own) return [...passed, own];
    const isNamespace = this.folders.has(name === undefined ? place : posix.join(place, name));
    return isNamespace ? passed : undefined;
  }

  /** Where an absolute import in a folder is looked for: beside its own package, and in its projects. */
  private rootsFor(folder: string): string[] {
    return getOrAdd(this.roots, folder, () => {
      const above = foldersFrom(folder);
      const project = above.findIndex((one) => this.projects.has(one));
      const outermost = above.slice(0, project).findLast((one) => this.isPackage(one));
      const own = outermost === undefined ? folder : posix.dirname(outermost);
      const around = above.flatMap((one) => this.projects.get(one) ?? []);
      return [...new Set([own, ...around])].filter((one) => this.folders.has(one));
    });
  }

  private isPackage(folder: string): boolean {
    return this.files.has(posix.join(folder, '__init__.py'));
  }

  private moduleAt(place: string): string | undefined {
    const ending = ENDINGS.find((one) => this.files.has(place + one));
    return ending && place + ending;
  }
}
